// A store on one arm of a data-dependent branch hides nothing.
// expect: unchanged
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
#pragma scop
  for (int i = 0; i < n; i++)
    a[i] = 77;
  for (int i = 0; i < n; i++)
    if (b[i] < 0)
      a[i] = -b[i];
#pragma endscop
}

int main(void) { return run_vectors(kernel); }
