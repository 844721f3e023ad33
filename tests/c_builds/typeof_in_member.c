/* gcc 12 does not evaluate the operand of `typeof` in a member, so `k` stays 0.
   cc: gcc
*/
#include <stdio.h>
int a[3];
void f(int n, int (*p)[n]) {
  int k = 0;
  struct { __typeof__(p + k++) m; } s;
  a[1] = 5;
  a[k] = 7;
}
int main(void) {
  int m[4][2];
  f(2, m);
  printf("%d %d\n", a[0], a[1]);
  return 0;
}
