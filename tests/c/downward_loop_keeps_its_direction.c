// The surviving iterations carry a dependence, so they must still run downwards.
// expect: changed
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
#pragma scop
  for (int i = n - 1; i >= 0; i--)
    a[i] = a[i + 1] + b[i];
  for (int i = 0; i < n / 2; i++)
    a[i] = b[i];
#pragma endscop
}

int main(void) { return run_vectors(kernel); }
