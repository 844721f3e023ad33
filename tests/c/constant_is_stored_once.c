// A constant stored in every time step is needed only in the first.
// expect: changed
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
#pragma scop
  for (int t = 0; t < n; t++) {
    for (int i = 0; i < n; i++)
      a[i] = 77;
    for (int i = 0; i < n; i++)
      b[i] += a[i] + t;
  }
#pragma endscop
}

int main(void) { return run_vectors(kernel); }
