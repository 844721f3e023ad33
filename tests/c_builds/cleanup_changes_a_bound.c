/* A cleanup function changes a bound between two loops. */
int len;
static void shrink(int *p) { len = 2; }
void g(int *restrict a) {
  int t[8];
  for (int i = 0; i < 8; i++) t[i] = 0;
  for (int i = 0; i < len; i++) t[i] = 1;
  { int j __attribute__((cleanup(shrink))); }
  for (int i = 0; i < len; i++) t[i] = 2;
  for (int i = 0; i < 8; i++) a[i] = t[i];
}
void f(int *a, int n) { len = 6; g(a); }
#include "include/main.h"
