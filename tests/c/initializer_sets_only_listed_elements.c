// A lone initializer gives its value to the first element, and zero to the rest.
// expect: changed
// has: = 5;
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  int sum[SIDE] = {5};
#pragma scop
  for (int i = 0; i < n; i++)
    sum[i] = 5;
  for (int i = 0; i < n; i++)
    sum[i] += b[i];
  for (int i = 0; i < n; i++)
    a[i] = sum[i];
#pragma endscop
}

int main(void) { return run_vectors(kernel); }
