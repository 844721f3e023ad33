/* The guard may not name the switch. */
#ifdef OLD
#define AT(i) (2 * (i))
#else
#define AT(i) (i)
#endif
#pragma GCC poison OLD
void f(int *a, int n) {
  for (int i = 0; i < n; i++) a[i] = 1;
  for (int i = 0; i < n; i++) a[AT(i)] = 2;
}
#include "include/main.h"
