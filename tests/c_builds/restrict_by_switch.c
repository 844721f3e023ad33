/* A user's switch takes `restrict` away.
   other: gcc -D_INPLACE
*/
#ifdef _INPLACE
#define R
#define OFF 0
#else
#define R restrict
#define OFF 8
#endif
void g(int *R a, int *R b) { a[0] = 1; b[1] = b[0]; a[0] = 2; }
void f(int *a, int n) { g(a, a + OFF); }
#include "include/main.h"
