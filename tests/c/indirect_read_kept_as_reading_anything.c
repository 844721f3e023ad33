// A load through an index array may see any element.
// expect: unchanged
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
#pragma scop
  for (int i = 0; i < n; i++)
    a[i] = 100 + i;
  for (int i = 0; i < n; i++)
    b[i] = a[b[i]];
  for (int i = 0; i < n; i++)
    a[i] = 77;
#pragma endscop
}

int main(void) { return run_vectors(kernel); }
