/* The spelling of a constant counts.
   other: gcc -DN=0x8
*/
#ifndef N
#define N 8
#endif
#define S_(x) #x
#define S(x) S_(x)
void f(int *a, int n) {
  a[2] = 1;
  a[sizeof S(N)] = 2;
}
#include "include/main.h"
