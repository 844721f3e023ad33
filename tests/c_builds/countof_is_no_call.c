/* The operand of `_Countof` is not evaluated.
   cc: clang-22 -std=c2y
*/
void f(int *a, int n) {
  int m[4][3], k = 0;
  a[5] = _Countof(m[k++]);
  a[1] = 1;
  a[k] = 2;
}
#include "include/main.h"
