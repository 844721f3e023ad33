/* The guard ends the file, where another build has given the constant its old value.
   other: gcc -DK=2 -DRESET
*/
#ifndef K
#define K 1
#endif
#define END } int after;
void f(int *a, int n) {
  a[1] = 1;
  a[K] = 2;
END
#ifdef RESET
#undef K
#define K (1)
#endif
#include "include/main.h"
