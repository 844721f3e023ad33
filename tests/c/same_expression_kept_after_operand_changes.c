// The same text has another value once its operand is updated.
// expect: unchanged
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
#pragma scop
  for (int i = 0; i < n; i++)
    a[i] = b[i] * 3 + 1;
  for (int i = 0; i < n; i++)
    b[i] += a[i];
  for (int i = 0; i < n; i++)
    a[i] = b[i] * 3 + 1;
#pragma endscop
}

int main(void) { return run_vectors(kernel); }
