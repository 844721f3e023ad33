// The definition on the command line selects the arm that overwrites.
// expect: changed
// flags: -DREPLACE=1
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
#pragma scop
  for (int i = 0; i < n; i++)
    a[i] = 77;
  for (int i = 0; i < n; i++)
#if REPLACE
    a[i] = b[i];
#else
    a[i] += b[i];
#endif
#pragma endscop
}

int main(void) { return run_vectors(kernel); }
