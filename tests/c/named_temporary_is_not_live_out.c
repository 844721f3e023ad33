// The user declares a global to be scratch space.
// expect: changed
// flags: --temporary scratch
// lacks: = 77
#include "case.h"

int scratch[SIDE];

void kernel(int n, int *restrict a, int *restrict b)
{
#pragma scop
  for (int i = 0; i < n; i++)
    scratch[i] = 77;
  for (int i = 0; i < n; i++)
    a[i] = b[i];
#pragma endscop
}

int main(void) { return run_vectors(kernel); }
