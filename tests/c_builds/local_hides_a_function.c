/* The other text means the local in the function, and the function at the guard.
   flags: -DK=1UL
   other: gcc -DK=sizeof(g)
*/
void g(void) {}
void f(int *a, int n) {
  int g = n;
  a[1] = g;
  a[K] = 2;
}
#include "include/main.h"
