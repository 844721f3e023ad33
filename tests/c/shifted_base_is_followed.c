// f2c shifts the base, and counts from 1 with static iterators.
// expect: changed
// flags: --autodetect
// lacks: = 77
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  int i__1;
  static int i__;
  if (n < 1)
    return;
  --a;
  --b;
  i__1 = n;
  for (i__ = 1; i__ <= i__1; ++i__)
    a[i__] = 77;
  for (i__ = 1; i__ <= i__1; ++i__)
    a[i__] = b[i__];
}

int main(void) { return run_vectors(kernel); }
