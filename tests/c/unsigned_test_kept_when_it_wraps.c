// Below three the unsigned difference is huge, so those elements are not overwritten.
// expect: unchanged
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
#pragma scop
  for (int i = 0; i < 3; i++)
    a[i] = 77;
  for (unsigned i = 0; i < 16; i++)
    if (i - 3 < 4)
      a[i] = b[i] + n;
#pragma endscop
}

int main(void) { return run_vectors(kernel); }
