/* A default for a macro looks like an include guard.
   other: gcc -DLOCAL=static
*/
#include "include/local.h"
void f(int *a, int n) {
  LOCAL int t[2];
  if (n != 8) a[0] = t[0];
  t[0] = n;
  a[19] = 1;
  a[19] = 2;
}
#include "include/main.h"
