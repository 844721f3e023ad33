// Compound assignments, increments and casts go when the result is overwritten.
// expect: changed
// lacks: *= (short)
// lacks: a[i]++
// lacks: --a[i]
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
#pragma scop
  for (int i = 0; i < n; i++) {
    a[i] *= (short)b[i];
    a[i]++;
    --a[i];
  }
  for (int i = 0; i < n; i++)
    a[i] = b[i];
#pragma endscop
}

int main(void) { return run_vectors(kernel); }
