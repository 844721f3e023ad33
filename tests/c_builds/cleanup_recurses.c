/* A cleanup function calls the function again, which changes its static. */
void g(int *a);
int depth, *out;
static void again(int *j) { if (depth-- > 0) g(out + 1); }
void g(int *a) {
  static int t[2];
  t[0] = 1;
  { int j __attribute__((cleanup(again))); }
  a[0] = t[0];
  t[0] = 2;
}
void f(int *a, int n) { depth = 1; out = a; g(a); }
#include "include/main.h"
