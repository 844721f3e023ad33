// The right operands of the logical operators may not run.
// expect: unchanged
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
#pragma scop
  for (int i = 0; i < n; i++)
    a[i] = 77;
  for (int i = 0; i < n; i++) {
    b[i] = b[i] < 0 && (a[i] = 1);
    b[i + n] = b[i + n] > 0 || (a[i] = 2);
  }
#pragma endscop
}

int main(void) { return run_vectors(kernel); }
