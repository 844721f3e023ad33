// New text may not read a static that a recursive call has changed.
// expect: unchanged
// flags: --autodetect
#include <stdio.h>
int g[16];
void f(int n, int depth) {
  static int k;
  k = n;
  n = k + 2;
  if (depth > 0)
    f(7, depth - 1);
  for (int i = 0; i < n; i++)
    g[i] = 1 + depth;
  for (int i = 0; i < n - 1; i++)
    g[i] = 5;
}
int main(void) {
  f(1, 1);
  for (int i = 0; i < 10; i++)
    printf("%d ", g[i]);
  puts("");
}
