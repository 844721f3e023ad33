// The overlap test may not read a static that a recursive call has changed.
// expect: changed
// flags: --autodetect
#include <stdio.h>
int g[16], h[16];
void f(int n, int *a, int *b, int d) {
  static int *p;
  p = a;
  (void)p;
  int *q = a;
  a = 0;
  if (d) f(0, h, h, 0);
  for (int i = 0; i < n; i++) q[i] = 1;
  for (int i = 0; i < n - 1; i++) q[i] = b[i] + 3;
}
int main(void) {
  f(4, g, g, 1);
  for (int i = 0; i < 4; i++)
    printf("%d ", g[i]);
  puts("");
}
