/* A failed allocation stores through a pointer to `errno`.
   flags: --keep-errno
*/
#include <errno.h>
#include <stdlib.h>
void *keep;
void g(int *restrict a, int *e, size_t n) {
  *e = 0;
  void *p = malloc(n);
  a[0] = *e;
  *e = 0;
  a[2] = p != 0;
  free(p);
}
void f(int *a, int n) { g(a, &errno, (size_t)-1 / 2); a[1] = errno; }
#include "include/main.h"
