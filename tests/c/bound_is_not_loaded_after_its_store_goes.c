// The store to `t.len` may go with its readers, so no new bound may load it.
// expect: changed
// flags: --autodetect
// verify: tested
#include <stdio.h>
struct dims { int len; };
__attribute__((noinline)) void f(int n, const int *b, float *restrict c) {
  struct dims t;
  t.len = b[0];
  for (int i = 0; i < 16; i++) c[i] = 1;
  if (n < 8) c[t.len] = 2;
  c[t.len & 7] = 2;
  for (int i = 0; i < 8; i++) c[i] = 3;
}
int main(void) {
  static float c[16];
  int b = 5;
  f(10, &b, c);
  for (int i = 0; i < 16; i++) printf("%g", c[i]);
  puts("");
}
