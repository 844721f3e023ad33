// A fill of no bytes still loads through the pointer in its argument.
// expect: changed
// flags: --autodetect
#include <stdio.h>
#include <string.h>
static __attribute__((noinline)) void fill(char *out, const int *colour, int n) {
  const int *rows[2] = {0, 0};
  rows[0] = colour;
  memset(out, rows[0][0], n);
}
int main(int argc, char **argv) {
  char out[4] = {0};
  int colour = 7;
  (void)argv;
  fill(out, &colour, argc - 1);
  printf("%d\n", out[0]);
  return 0;
}
