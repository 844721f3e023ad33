// As one `?:`, the int would pass through float, and lose its low bits.
// flags: --hoist-loads
// verify: tested
// expect: changed
// has: (int)(b_i * 0.5f)
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
#pragma scop
  for (int i = 0; i < n; i++)
    b[i] = b[i] * 7 + 1000000001;
  for (int i = 0; i < n; i++)
    if (a[i] > 0)
      a[i] = b[i];
    else
      a[i] = b[i] * 0.5f;
#pragma endscop
}

int main(void) { return run_vectors(kernel); }
