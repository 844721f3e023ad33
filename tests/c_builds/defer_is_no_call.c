/* A deferred statement runs at the end of its block.
   cc: clang-22 -std=c23 -fdefer-ts
*/
void f(int *a, int n) {
  { _Defer (a[1] = a[0]);
    a[0] = 1; }
  a[0] = 2;
}
#include "include/main.h"
