/* A system header redefines a macro of the command line.
   flags: -D_GNU_SOURCE -D_XOPEN_SOURCE=600
*/
#include <stdio.h>
void f(int *a, int n) {
  a[0] = 1; a[0] = 2;
#if _XOPEN_SOURCE >= 500
  a[1] = 3;
#endif
}
#include "include/main.h"
