/* An empty macro stands on the line before the function.
   other: gcc -DOPT=__attribute__((optimize("wrapv")))
*/
#ifndef OPT
#define OPT
#endif
OPT
void g(int *a, int n) {
  a[0] = 1;
  if (n + 1 > n) a[0] = 2;
}
#ifdef __OPTIMIZE__
#endif
#define S_(x) #x
#define S(x) S_(x)
void f(int *a, int n) { g(a, sizeof S(OPT) > 1 ? 2147483647 : 1); }
#include "include/main.h"
