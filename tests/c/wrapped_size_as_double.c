// A size that has wrapped around is large as a `double`.
// expect: unchanged
// flags: --autodetect
#include <stdio.h>
__attribute__((weak)) void f(int n, int *c) {
  size_t last = n - 1;
  for (int i = 0; i < 8; i++) c[i] = 1;
  if ((double)last < 4)
    for (int i = 0; i < 8; i++) c[i] = 2;
}
int main(void) {
  int c[8] = {0};
  f(0, c);
  printf("%d\n", c[0]);
}
