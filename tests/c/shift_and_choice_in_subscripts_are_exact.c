// A left shift and an affine choice each name one element.
// expect: changed
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
#pragma scop
  for (int i = 0; i < 2 * n; i++)
    a[i] = 77;
  for (int i = 0; i < n; i++)
    a[i < 3 ? i << 1 : i + 4] = b[i];
#pragma endscop
}

int main(void) { return run_vectors(kernel); }
