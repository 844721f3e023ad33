// A value used only by a condition is still used.
// expect: unchanged
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
#pragma scop
  for (int i = 0; i < n; i++)
    a[i] = b[i] - 9;
  for (int i = 0; i < n; i++)
    if (a[i] < 0)
      b[i] = 100;
  for (int i = 0; i < n; i++)
    a[i] = 77;
#pragma endscop
}

int main(void) { return run_vectors(kernel); }
