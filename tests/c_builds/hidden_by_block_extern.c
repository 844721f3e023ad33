/* A block-scope `extern` is not seen to hide the local `k`, so the new test `k < 8` reads the global.
   cc: gcc -std=c99
*/
#include <stdio.h>
int k = 100;
void f(int n, int *a) {
  int k = n;
  {
    extern int k;
    for (int i = 0; i < 8; i++)
      a[i] = k;
  }
  for (int i = 0; i < k; i++)
    a[i] = 2;
}
int main(void) {
  int a[8] = {0};
  f(3, a);
  printf("%d\n", a[5]);
  return 0;
}
