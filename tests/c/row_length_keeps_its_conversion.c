// The rows have `(unsigned char)m` elements, not `m`.
// expect: unchanged
// flags: --autodetect
#include <stdio.h>
__attribute__((noinline)) void f(int n, int m, int (*r)[(unsigned char)m]) {
  int *c = (int *)r;
  for (int i = 0; i < n; i++, r++) (*r)[0] = 1;
  for (int i = 0; i < n - 1; i++) c[i * m] = 2;
}
int main(void) {
  static int c[2000];
  f(4, 258, (void *)c);
  for (int i = 0; i < 8; i++) printf("%d", c[i]);
  puts("");
}
