/* `__builtin_nan` reads its argument. */
void f(int *a, int n) {
  char s[2]; union { double d; int i[2]; } u;
  s[0] = '5'; s[1] = 0;
  u.d = __builtin_nan(s);
  a[0] = u.i[0];
}
#include "include/main.h"
