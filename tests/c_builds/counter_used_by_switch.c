/* A switch decides on an earlier use of `__COUNTER__`.
   other: gcc -DX
*/
#ifdef X
int z = __COUNTER__;
#endif
void f(int *a, int n) {
  a[0] = 1;
  a[__COUNTER__] = 2;
}
#include "include/main.h"
