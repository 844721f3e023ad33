// The odd cells of an owned array are never read.
// expect: changed
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  int tmp[2 * SIDE] = {0};
#pragma scop
  for (int i = 0; i < 2 * n; i++)
    tmp[i] = b[i] + 100;
  for (int i = 0; i < n; i++)
    a[i] = tmp[2 * i];
#pragma endscop
}

int main(void) { return run_vectors(kernel); }
