// A region with no statement has nothing to remove.
// expect: unchanged
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  a[n] = 77;
#pragma scop
#pragma endscop
  a[n] = b[n];
}

int main(void) { return run_vectors(kernel); }
