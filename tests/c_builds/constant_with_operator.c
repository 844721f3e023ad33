/* The new value has an operator that binds loosely.
   other: gcc -DFLAGS=2|1
*/
#ifndef FLAGS
#define FLAGS 0
#endif
void f(int *a, int n) { int flags = FLAGS;
  for (int i = 0; i < n; i++) a[i] = 1;
  if (flags == 0) for (int i = 0; i < n; i++) a[i] = 2;
}
#include "include/main.h"
