/* The word before the brackets is the result's type.
   other: gcc -DSEEN
*/
typedef int I;
static I (g(int *p)) {
#ifdef SEEN
  return *p;
#else
  return 1;
#endif
}
void f(int *a, int n) {
  a[0] = 1;
  a[1] = g(a);
  a[0] = 2;
}
#include "include/main.h"
