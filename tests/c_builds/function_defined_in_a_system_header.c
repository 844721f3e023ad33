/* A system header gives a function of its own a standard name.
   cc: gcc -isystem include
*/
#include <vendor.h>
void f(int *a, int n) {
  a[0] = cbrt(n);
  a[0] = 2;
  a[1] = seen;
}
#include "include/main.h"
