/* An earlier statement reads the array, after a jump backwards. */
#include <stdio.h>
__attribute__((noinline)) static int f(int n, int *a, int *b, int *p) {
  if (n < 0) {
  done:
    return *p;
  }
  for (int i = 0; i < n; i++) a[i] = 0;
  int t[2] = {n, 7};
  p = t;
  for (int i = 0; i < n; i++) a[i] = b[i];
  for (int i = 0; i < n; i++) b[i] = 0;
  for (int i = 0; i < n; i++) b[i] = 1;
  goto done;
}
int main(void) {
  int a[4], b[4] = {1, 2, 3, 4}, x = 0;
  printf("%d\n", f(4, a, b, &x));
  return 0;
}
