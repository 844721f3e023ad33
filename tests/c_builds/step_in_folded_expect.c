/* gcc and clang do not evaluate the second argument here, so `k` stays 0.
   cc: gcc
*/
#include <stdio.h>
int a[2];
long f(void) {
  int k = 0;
  long r = __builtin_expect(1, k++);
  a[1] = 5;
  a[k] = 7;
  return r;
}
int main(void) {
  f();
  printf("%d %d\n", a[0], a[1]);
  return 0;
}
