// A flat subscript with a constant row length has two dimensions.
// expect: changed
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
#pragma scop
  for (int i = 0; i < n; i++)
    for (int j = 0; j < 64; j++)
      a[i * 64 + j] = 77;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < 60; j++)
      a[i * 64 + j + 2] = b[i * 64 + j];
#pragma endscop
}

int main(void) { return run_vectors(kernel); }
