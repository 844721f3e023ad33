// A trip through float does not give the same double back.
// expect: unchanged
#include "case.h"

void kernel(int n, double *restrict a, double *restrict b)
{
#pragma scop
  for (int i = 0; i < n; i++)
    b[i] = (float)a[i];
  for (int i = 0; i < n; i++)
    a[i] = b[i];
#pragma endscop
}

int main(void) { return run_doubles(kernel); }
