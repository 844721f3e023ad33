// The hint cannot go with its loop, since a directive stands between them.
// expect: unchanged
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
#pragma scop
#if __STDC__
#pragma GCC unroll 2
#endif
  for (int i = 0; i < n; i++)
    a[i] = 0;
  for (int i = 0; i < n; i++)
    a[i] = b[i];
#pragma endscop
}

int main(void) { return run_vectors(kernel); }
