// Only a `case` may follow `fallthrough`.
// expect: changed
// flags: --autodetect
#include <stdio.h>
static int next(void) { static int count; return ++count; }
static void f(int n, int m, const int *kind, int *a) {
  int t[9];
  for (int i = 0; i < n; i++)
    switch (kind[i]) {
    case 1: {
      int x = i;
      t[i] = x;
      x = next();
      if (!m)
        break;
      {
        a[1] = 1;
        __attribute__((fallthrough));
      }
    }
    case 2:
      a[0] = 2;
    }
  (void)t;
}
int main(void) {
  int kind[3] = {1, 2, 0}, a[2] = {0, 0};
  f(3, 1, kind, a);
  printf("%d %d\n", a[0], a[1]);
  return 0;
}
