// `*len` is `shape[1]` only if `flip` is set.
// expect: changed
// flags: --autodetect
#include <stdio.h>
__attribute__((noinline)) void f(int flip, const int *shape, float *restrict c, float *restrict d) {
  const int *len = flip ? shape + 1 : shape;
  if (flip)
    for (int i = 0; i < *len; i++) d[i] = 3;
  for (int i = 0; i < 8; i++) c[i] = 1;
  for (int i = 0; i < shape[1]; i++) c[i] = 2;
}
int main(void) {
  static float c[8], d[8];
  int shape[2] = {6, 2};
  f(0, shape, c, d);
  for (int i = 0; i < 8; i++) printf("%g", c[i]);
  puts("");
}
