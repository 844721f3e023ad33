// Restoring what was never disturbed is useless, and then so is the save.
// expect: changed
// lacks: saved
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  int saved[SIDE];
#pragma scop
  for (int i = 0; i < n; i++)
    saved[i] = a[i];
  for (int i = 0; i < n; i++)
    b[i] += a[i];
  for (int i = 0; i < n; i++)
    a[i] = saved[i];
#pragma endscop
}

int main(void) { return run_vectors(kernel); }
