/* Another build skips the lines that changed.
   other: gcc -DSLOW
*/
#ifndef SLOW
void g(int *a, int n) {
  for (int i = 0; i < n; i++)
    a[i] = 1;
  for (int i = 0; i < n; i++)
    a[i] = 2;
}
#endif
void f(int *a, int n) { a[0] = __LINE__; }
#include "include/main.h"
