/* `NDEBUG` counts where the header is read.
   flags: -DNDEBUG
   other: gcc -UNDEBUG
*/
#include <assert.h>
#undef NDEBUG
void f(int *a, int n) {
  a[0] = 1;
  assert(a[0] == 1);
  a[0] = 2;
}
#include "include/main.h"
