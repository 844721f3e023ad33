// Beyond 2^53 a division done in floating point would give the wrong bound.
// expect: changed
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  long long base = (1LL << 58) + b[0];
  long long limit = 3 * base + n;
#pragma scop
  for (long long i = base; i < base + n; i++)
    a[i - base] = 77;
  for (long long i = base; 3 * i < limit; i++)
    a[i - base] = b[i - base];
#pragma endscop
}

int main(void) { return run_vectors(kernel); }
