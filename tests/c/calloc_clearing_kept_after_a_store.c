// A store before the region spoils the zeros of calloc.
// expect: unchanged
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  int *sum = calloc(n + 1, sizeof *sum);
  if (!sum)
    abort();
  for (int i = 0; i < n; i++)
    sum[i] = i + 1;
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
