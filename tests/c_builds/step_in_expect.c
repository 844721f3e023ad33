/* With a constant for `i`, gcc and clang would not evaluate `k++`.
   cc: gcc
*/
#include <stdio.h>
int a[16];
int f(void) {
  int t[8], k = 0;
  for (int i = 0; i < 8; i++)
    t[i] = __builtin_expect(i, k++);
  a[k] = t[3];
  return k;
}
int main(void) {
  int k = f();
  printf("%d %d\n", a[k], k);
  return 0;
}
