/* The size of `__FILE__` is the build's. */
void f(int *a, int n) {
  for (int i = 0; i < 8; i++) a[i] = 1;
  for (int i = 0; i < (int)sizeof __FILE__; i++) a[i] = __FILE__[i];
}
#include "include/main.h"
