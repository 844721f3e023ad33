/* A standard header makes a macro of the file's own type.
   other: gcc -DSTANDARD
*/
typedef int bool;
#ifdef STANDARD
#include <stdbool.h>
#endif
void f(int *a, int n) {
  a[0] = 1;
  a[sizeof(bool) - 1 < 3] = 2;
}
#include "include/main.h"
