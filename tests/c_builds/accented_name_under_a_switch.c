/* gcc prints an accented name otherwise than the file spells it.
   other: gcc -DSEEN
*/
#ifdef SEEN
static int dépôt(int *a) { return a[0]; }
#else
static int dépôt(int *a) { return 1; }
#endif
void f(int *a, int n) {
  a[0] = 1;
  a[1] = dépôt(a);
  a[0] = 2;
}
#include "include/main.h"
