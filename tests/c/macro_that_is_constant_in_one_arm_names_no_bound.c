// `WIDTH` is 16 only where `n` is large.
// expect: changed
// flags: --autodetect
#include <stdio.h>
#define WIDTH (n < 16 ? n : 16)
__attribute__((noinline)) void f(const int n, int *restrict c, int *restrict d) {
  if (n >= 16)
    for (int i = 0; i < WIDTH; i++) d[i] = 3;
  for (int i = 0; i < 20; i++) c[i] = 1;
  for (int i = 16; i < 20; i++) c[i] = 2;
}
int main(void) {
  int c[20] = {0}, d[16];
  f(3, c, d);
  for (int i = 0; i < 20; i++) printf("%d", c[i]);
  puts("");
}
