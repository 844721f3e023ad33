// Two nests of f2c cover the same columns.
// expect: changed
// flags: --autodetect
// has: a_dim1 >= i__1
#include "case.h"

void kernel(const int *n, double *restrict a, const int *lda)
{
  int a_dim1, a_offset, i__1;
  static int i__, j;
  if (*n < 1 || *lda < *n)
    return;
  a_dim1 = *lda;
  a_offset = 1 + a_dim1;
  a -= a_offset;
  i__1 = *n;
  for (j = 1; j <= i__1; ++j)
    for (i__ = 1; i__ <= i__1; ++i__)
      a[i__ + j * a_dim1] = 77;
  for (j = 1; j <= i__1; ++j)
    for (i__ = 1; i__ <= i__1; ++i__)
      a[i__ + j * a_dim1] = i__ + j;
}

void call(int n, double *a, double *b) { kernel(&(int){n % 5}, n % 2 ? a + 8 : b + 8, &(int){5}); }

int main(void) { return run_doubles(call); }
