// Each time step changes the cells, so the next must set them again.
// expect: unchanged
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
#pragma scop
  for (int t = 0; t < n; t++) {
    for (int i = 0; i < n; i++)
      a[i] = 77;
    for (int i = 0; i < n; i++)
      a[i] += b[i];
    for (int i = 0; i < n; i++)
      b[i] += a[i] & 7;
  }
#pragma endscop
}

int main(void) { return run_vectors(kernel); }
