// At small sizes the columns pass the row length, and the fill reaches column zero.
// expect: changed
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  int m = 5 + (b[0] & 1);
#pragma scop
  for (int i = 0; i < n; i++)
    for (int j = 1; j < m; j++)
      a[i * n + j] = 77;
  for (int i = 0; i < n; i++)
    b[i] += a[i * n];
  for (int i = 0; i < n; i++)
    for (int j = 1; j < m; j++)
      a[i * n + j] = b[j];
#pragma endscop
}

int main(void) { return run_vectors(kernel); }
