// A call exits before the rest of its statement overflows.
// expect: changed
// flags: --autodetect
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
void check(int n) { if (n > 1000) { puts("too large"); exit(0); } }
int f(int n, int *c) {
  int k;
  for (int j = 0; j < 8; j++) c[j] = 1;
  for (int j = 0; j < 8; j++)
    if (j - 3 < n) c[j] = 4;
  check(n), k = n + 100;
  return c[k];
}
int main(void) {
  static int c[2000];
  return f(INT_MAX, c);
}
