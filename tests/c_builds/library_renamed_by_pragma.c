/* A pragma renames a function of the library. */
#include <math.h>
#pragma redefine_extname tgamma counted
int calls;
double counted(double x) { calls++; return x; }
void f(int *a, int n) {
  for (int i = 0; i < n; i++) a[i] = tgamma(i);
  for (int i = 0; i < n; i++) a[i] = calls;
}
#include "include/main.h"
