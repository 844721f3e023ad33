/* A switch decides on an `#import`.
   other: gcc -DX
*/
#ifdef X
#import "include/imported.h"
#endif
#ifndef TRACE
#define TRACE(p)
#endif
void f(int *a, int n) {
  a[0] = 1;
  TRACE(a);
  a[0] = 2;
}
#include "include/main.h"
