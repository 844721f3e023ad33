// A global that the region never reads is still live-out.
// expect: unchanged
#include "case.h"

int scratch[SIDE];

void kernel(int n, int *restrict a, int *restrict b)
{
#pragma scop
  for (int i = 0; i < n; i++)
    scratch[i] = 77;
  for (int i = 0; i < n; i++)
    a[i] = b[i];
#pragma endscop
  show(scratch, sizeof scratch);
}

int main(void) { return run_vectors(kernel); }
