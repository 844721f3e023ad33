/* A condition multiplies a switch that has become a sum.
   flags: -DX=4
   other: gcc -DX=2+2
*/
void f(int *a, int n) {
  a[0] = 1;
#if X * 2 < 8
  a[1] = a[0];
#endif
  a[0] = 2;
}
#include "include/main.h"
