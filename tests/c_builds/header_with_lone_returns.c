/* The lines of a header end in carriage returns alone.
   or: gcc -DWIDE
*/
#include "include/lone_returns.h"
void f(int *a, int n) {
  a[2] = n;
  a[LAST] = 2;
}
#include "include/main.h"
