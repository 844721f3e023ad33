// The else arm of an affine test overwrites just the complement of its condition.
// expect: changed
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
#pragma scop
  for (int i = 0; i < n; i++)
    a[i] = 77;
  for (int i = 0; i < n; i++)
    if (i < 2 || (i > 4 && !(i == n - 1)))
      b[i] = i;
    else
      a[i] = b[i];
#pragma endscop
}

int main(void) { return run_vectors(kernel); }
