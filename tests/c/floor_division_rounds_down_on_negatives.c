// The new bound is a floor of a negative quotient, which the C operator would round up.
// expect: changed
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
#pragma scop
  for (int i = -12; i < n; i++)
    a[3 * i] = 77;
  for (int i = -40; i < n - 20; i++)
    a[i] = b[i];
#pragma endscop
}

int main(void) { return run_vectors(kernel); }
