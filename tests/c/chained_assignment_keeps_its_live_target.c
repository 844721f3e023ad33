// The outer target stays live after the inner one is overwritten.
// expect: changed
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
#pragma scop
  for (int i = 0; i < n; i++)
    b[i] = a[i] = 77;
  for (int i = 0; i < n; i++)
    a[i] = i;
  for (int i = 0; i < n / 2; i++)
    b[i] = -i;
#pragma endscop
}

int main(void) { return run_vectors(kernel); }
