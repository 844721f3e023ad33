// Without its `fallthrough`, the new `switch` would give a warning.
// expect: changed
// flags: --autodetect
#include <stdio.h>
static void f(int n, const int *restrict kind, int *restrict a) {
  for (int i = 0; i < n; i++)
    switch (kind[i]) {
    case 1:
      a[i] = 0;
      a[i] = 1;
      __attribute__((fallthrough));
    case 2:
      a[i] += 2;
    }
}
int main(void) {
  int kind[2] = {1, 2}, a[2] = {0, 0};
  f(2, kind, a);
  printf("%d %d\n", a[0], a[1]);
  return 0;
}
