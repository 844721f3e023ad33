// The first loop cannot name `struct header`.
// expect: unchanged
// flags: --autodetect
#include <stdio.h>
__attribute__((noinline)) void f(const void *p, float *restrict c) {
  for (int i = 0; i < 8; i++) c[i] = 1;
  struct header { int n; };
  for (int i = 0; i < ((const struct header *)p)->n; i++) c[i] = 2;
}
int main(void) {
  static float c[8];
  int n = 3;
  f(&n, c);
  for (int i = 0; i < 8; i++) printf("%g", c[i]);
  puts("");
}
