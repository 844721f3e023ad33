/* `NDEBUG` takes a step away.
   other: gcc -DNDEBUG
*/
#include <assert.h>
void f(int *a, int n) {
  int k = 0;
  assert(++k < 10);
  a[1] = 1;
  a[k] = 2;
}
#include "include/main.h"
