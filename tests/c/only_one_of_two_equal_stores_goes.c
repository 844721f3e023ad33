// The first store is overwritten and the second redundant, but one must stay.
// expect: changed
// has: b[i] + 77;
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
#pragma scop
  for (int i = 0; i < n; i++) {
    a[i] = b[i] + 77;
    a[i] = b[i] + 77;
  }
#pragma endscop
}

int main(void) { return run_vectors(kernel); }
