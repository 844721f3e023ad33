// The next call reads what this one leaves in a static.
// expect: unchanged
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  static int previous[SIDE];
#pragma scop
  for (int i = 0; i < n; i++)
    a[i] = previous[i];
  for (int i = 0; i < n; i++)
    previous[i] = b[i];
#pragma endscop
}

int main(void) { return run_vectors(kernel); }
