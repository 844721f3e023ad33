/* Only one compiler gets the generic functions.
   other: clang-22
*/
#include <math.h>
#ifdef __clang__
#include <tgmath.h>
#endif
void f(int *a, int n) {
  a[8] = 1;
  a[sizeof(sqrt(1.0f))] = 2;
}
#include "include/main.h"
