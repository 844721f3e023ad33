// Its zeros come before what the same statement stores and loads.
// expect: unchanged
// flags: --autodetect
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
__attribute__((noinline)) int *store(const int *b) {
  int *t;
  memcpy(t = calloc(8, sizeof *t), b, 8 * sizeof *t);
  for (int i = 0; i < 4; i++) t[i] = 0;
  return t;
}
__attribute__((noinline)) int load(void) {
  int *t, x;
  t = calloc(4, sizeof *t), x = t[1];
  free(t);
  return x;
}
int main(void) {
  int b[8] = {1, 2, 3, 4, 5, 6, 7, 8}, *t = store(b);
  for (int i = 0; i < 8; i++) printf("%d", t[i]);
  printf(" %d\n", load());
  free(t);
}
