/* Braces around the array would free what `alloca` gave.
   cc: clang-22
*/
#include <stdio.h>
__attribute__((noinline)) static void show(const int *p) {
  volatile int pad[64];
  for (int i = 0; i < 64; i++) pad[i] = -1;
  printf("%d %d\n", p[0], p[15] + pad[0]);
}
__attribute__((noinline)) static int f(int n, int *a, int *b) {
  int *p;
  for (int i = 0; i < n; i++) a[i] = 0;
  int t[n + 1];
  p = __builtin_alloca(16 * sizeof *p);
  for (int i = 0; i < 16; i++) p[i] = i + n;
  for (int i = 0; i < n; i++) t[i] = b[i];
  for (int i = 0; i < n; i++) a[i] = t[i] + 1;
  for (int i = 0; i < n; i++) b[i] = 0;
  for (int i = 0; i < n; i++) b[i] = a[i];
  show(p);
  return 0;
}
int main(void) {
  int a[4], b[4] = {1, 2, 3, 4};
  volatile int n = 4;
  return f(n, a, b);
}
