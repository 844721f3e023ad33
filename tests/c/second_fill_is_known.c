// A second fill inside a filled range stores what is there.
// expect: changed
// lacks: a[k] = 77
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
#pragma scop
  for (int i = 0; i < n + 2; i++)
    a[i] = 77;
  for (int i = 0; i < n + 2; i++)
    b[i] += a[i];
  for (int k = 1; k <= n; k++)
    a[k] = 77;
#pragma endscop
}

int main(void) { return run_vectors(kernel); }
