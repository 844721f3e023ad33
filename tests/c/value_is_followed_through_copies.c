// A value returns to its cell through a scalar and two other cells.
// expect: changed
// lacks: a[i] = b[i + n];
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
#pragma scop
  for (int i = 0; i < n; i++) {
    int t = a[i];
    b[i] = t;
    b[i + n] = b[i];
  }
  for (int i = 0; i < n; i++)
    a[i] = b[i + n];
#pragma endscop
}

int main(void) { return run_vectors(kernel); }
