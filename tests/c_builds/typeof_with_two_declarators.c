/* gcc and clang evaluate the variably modified operand of `typeof` once for each declarator, so `k` is 2.
   cc: gcc
*/
#include <stdio.h>
int a[3];
void f(int n, int (*p)[n]) {
  int k = 0;
  __typeof__(p + k++) q, r;
  a[1] = 5;
  a[k] = 7;
}
int main(void) {
  int m[4][2];
  f(2, m);
  printf("%d %d\n", a[1], a[2]);
  return 0;
}
