// Each of two regions loses a store, and the code between them sees the first result.
// expect: changed
// has: a[i] = b[i];
// has: #pragma scop
// has: #pragma endscop
// lacks: = 66
// lacks: = 77
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
#pragma scop
  for (int i = 0; i < n; i++)
    a[i] = 66;
  for (int i = 0; i < n; i++)
    a[i] = b[i];
#pragma endscop
  show(a, n * sizeof *a);
#pragma scop
  for (int i = 0; i < n; i++)
    a[i] = 77;
  for (int i = 0; i < n; i++)
    a[i] = -b[i];
#pragma endscop
}

int main(void) { return run_vectors(kernel); }
