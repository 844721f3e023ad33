// Odd negative iterations pass a test for a nonzero remainder, and only they survive.
// expect: changed
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
#pragma scop
  for (int i = -n; i < n; i++)
    if (i % 2 != 0)
      a[i] = 77;
  for (int i = 0; i < 3; i++)
    a[i] = b[i];
#pragma endscop
}

int main(void) { return run_vectors(kernel); }
