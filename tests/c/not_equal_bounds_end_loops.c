// A loop may end on an inequality test, going up or down.
// expect: changed
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
#pragma scop
  for (int i = 0; i != n + 2; ++i)
    a[i] = 77;
  for (int i = n; i != 0; i -= 1)
    a[i] = b[i];
#pragma endscop
}

int main(void) { return run_vectors(kernel); }
