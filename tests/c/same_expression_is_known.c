// A pure expression over unchanged operands has the value that it had.
// expect: changed
// lacks: a[k] =
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
#pragma scop
  for (int i = 0; i < n; i++)
    a[i] = b[i] * 3 + 1;
  for (int i = 0; i < n; i++)
    b[i + n] = a[i];
  for (int k = 0; k < n; k++)
    a[k] = b[k] * 3 + 1;
#pragma endscop
}

int main(void) { return run_vectors(kernel); }
