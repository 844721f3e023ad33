/* A switch chooses `<tgmath.h>`.
   other: gcc -DX
*/
#ifdef X
#include <tgmath.h>
#else
#include <math.h>
#endif
void f(int *a, int n) {
  float x = n;
  a[8] = 1;
  a[sizeof(sqrt(x))] = 2;
}
#include "include/main.h"
