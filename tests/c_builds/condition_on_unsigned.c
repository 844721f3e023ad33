/* A switch becomes unsigned.
   flags: -DX=2
   other: gcc -DX=2u
*/
void f(int *a, int n) {
  a[0] = 1;
#if X - 3 > 0
  a[1] = a[0];
#endif
  a[0] = 2;
}
#include "include/main.h"
