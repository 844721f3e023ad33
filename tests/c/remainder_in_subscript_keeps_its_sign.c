// Remainders of negative numbers reach the negative elements, not the positive ones.
// expect: changed
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
#pragma scop
  for (int i = -3; i < 4; i++)
    a[i] = 77;
  for (int i = -n; i < 1; i++)
    a[i % 4] = b[i];
#pragma endscop
}

int main(void) { return run_vectors(kernel); }
