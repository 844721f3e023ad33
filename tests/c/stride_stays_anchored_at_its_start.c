// A strided loop that loses its first trips resumes on the same lattice.
// expect: changed
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
#pragma scop
  for (int i = n - 9; i < 2 * n; i += 3)
    a[i] = 77;
  for (int i = -9; i < 5; i++)
    a[i] = b[i];
#pragma endscop
}

int main(void) { return run_vectors(kernel); }
