// In the other branch, the pointer is still the caller's.
// expect: unchanged
// flags: --autodetect
#include <stdio.h>
int f(int n, int use_local, int *p) {
  int t[16];
  if (use_local) {
    for (int i = 0; i < n; i++) { p = t; p[i] = i; }
    return p[0];
  }
  p[0] = 9;
  return 0;
}
int main(void) {
  int x = 0;
  f(3, 0, &x);
  printf("%d\n", x);
}
