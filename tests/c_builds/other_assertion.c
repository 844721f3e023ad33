/* `NDEBUG` switches off more than `assert`.
   flags: -DNDEBUG
   other: gcc -UNDEBUG
*/
#define _GNU_SOURCE
#include <assert.h>
void f(int *a, int n) {
  a[0] = 0;
  assert_perror(a[0]);
  a[0] = 2;
}
#include "include/main.h"
