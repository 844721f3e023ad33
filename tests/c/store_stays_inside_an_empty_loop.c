// Only the last trip matters, and at size zero there is none.
// expect: changed
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
#pragma scop
  for (int i = 0; i < n; i++)
    a[0] = b[i] + 100;
#pragma endscop
}

int main(void) { return run_vectors(kernel); }
