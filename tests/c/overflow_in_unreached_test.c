// A `break` ends the loop before its test overflows.
// expect: changed
// flags: --autodetect
#include <limits.h>
#include <stdio.h>
void f(int n, const int *b, int *restrict c) {
  for (int i = 0; i + 4 <= n; i += 4)
    if (b[i] == 0) break;
  for (int j = 0; j < 8; j++) c[j] = 1;
  for (int j = 0; j < 8; j++)
    if (j - 3 < n) c[j] = 4;
}
int main(void) {
  int b[1] = {0}, c[8];
  f(INT_MAX, b, c);
  printf("%d\n", c[0]);
}
