// Fresh memory from calloc needs no clearing.
// expect: changed
// lacks: sum[i] = 0;
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  int *sum = calloc(n + 1, sizeof *sum);
  if (!sum)
    abort();
#pragma scop
  for (int i = 0; i < n; i++)
    sum[i] = 0;
  for (int i = 0; i < n; i++)
    sum[i] += b[i];
  for (int i = 0; i < n; i++)
    a[i] = sum[i];
#pragma endscop
  free(sum);
}

int main(void) { return run_vectors(kernel); }
