// An `if` in a macro must not take the `else`.
// expect: changed
// flags: --autodetect
#include <stdio.h>
#define CLAMP(x) if (x > 2) x = 2
void f(int on, int *restrict a, int *restrict c) {
  if (on > 0)
    for (int i = 0; i < 8; i++) {
      if (i < 2) c[i] = 0;
      if (i >= 2) { c[i] = 1; CLAMP(a[i]); }
    }
  else
    a[0] = 77;
  for (int i = 0; i < 8; i++) c[i] = 3;
}
int main(void) {
  int a[8] = {0}, c[8];
  f(0, a, c);
  printf("%d\n", a[0]);
}
