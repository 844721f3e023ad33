// A copy of the address reads every cell after the region.
// expect: unchanged
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  int tmp[2 * SIDE] = {0};
  const int *view = &tmp[1];
#pragma scop
  for (int i = 0; i < 2 * n; i++)
    tmp[i] = b[i] + 100;
  for (int i = 0; i < n; i++)
    a[i] = tmp[2 * i];
#pragma endscop
  for (int i = 0; i < 2 * n; i++)
    show_value(view[i - 1]);
}

int main(void) { return run_vectors(kernel); }
