// The fill survives from two before the end, which is below zero at small sizes.
// expect: changed
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  size_t count = (size_t)n;
  unsigned width = (unsigned)n;
#pragma scop
  for (size_t i = 0; i < count; i++)
    a[i] = 77;
  for (unsigned i = 2; i < width; i++)
    a[i - 2] = b[i];
#pragma endscop
}

int main(void) { return run_vectors(kernel); }
