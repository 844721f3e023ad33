// Every call writes the cells of this static before reading them.
// expect: changed
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  static int tmp[2 * SIDE];
#pragma scop
  for (int i = 0; i < 2 * n; i++)
    tmp[i] = b[i] + 100;
  for (int i = 0; i < n; i++)
    a[i] = tmp[2 * i];
#pragma endscop
}

int main(void) { return run_vectors(kernel); }
