/* A macro that would be written out has `__FILE__`. */
#define BOTH(i) a[i] = 1; a[i + 8] = __FILE__[0]
void f(int *a, int n) {
  for (int i = 0; i < 4; i++) { BOTH(i); }
  for (int i = 0; i < 4; i++) a[i] = 2;
}
#include "include/main.h"
