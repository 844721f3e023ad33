/* The absolute value of the least integer wraps around.
   cc: clang-22 -fwrapv
*/
#include <stdlib.h>
void g(int *a, int n) {
  a[0] = 1;
  if (abs(n) >= 0) a[0] = 2;
}
void f(int *a, int n) { g(a, -2147483647 - 1); }
#include "include/main.h"
