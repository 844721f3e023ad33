// A store through an index array may miss any element.
// expect: unchanged
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
#pragma scop
  for (int i = 0; i < n; i++)
    a[i] = 77;
  for (int i = 0; i < n; i++)
    a[b[i]] = i;
#pragma endscop
}

int main(void) { return run_vectors(kernel); }
