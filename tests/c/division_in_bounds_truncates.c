// A negative quotient in a bound rounds towards zero, and a right shift rounds down.
// expect: changed
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
#pragma scop
  for (int i = -12; i < n; i++)
    a[i] = 77;
  for (int i = (n - 20) / 3; i < (n - 5) >> 1; i++)
    a[i] = b[i];
#pragma endscop
}

int main(void) { return run_vectors(kernel); }
