// The loop bounds prove that each column stays within its row.
// expect: changed
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
#pragma scop
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      a[i * n + j] = 77;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < i; j++)
      a[i * n + j] = b[j * n + i];
#pragma endscop
}

int main(void) { return run_vectors(kernel); }
