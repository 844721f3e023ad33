// The two zeros compare equal and differ in their bits.
// expect: unchanged
#include "case.h"

void kernel(int n, double *restrict a, double *restrict b)
{
#pragma scop
  for (int i = 0; i < n; i++)
    a[i] = 0.0;
  for (int i = 0; i < n; i++)
    b[i] += a[i];
  for (int i = 0; i < n; i++)
    a[i] = -0.0;
#pragma endscop
}

int main(void) { return run_doubles(kernel); }
