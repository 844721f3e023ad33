// A jump after the region comes back to a read that precedes it.
// expect: unchanged
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  int tmp[2 * SIDE] = {0};
  int trips = 0;
  again:
  for (int i = 0; i < 2 * n; i++)
    show_value(tmp[i]);
#pragma scop
  for (int i = 0; i < 2 * n; i++)
    tmp[i] = b[i] + 100;
  for (int i = 0; i < n; i++)
    a[i] = tmp[2 * i];
#pragma endscop
  if (++trips < 2)
    goto again;
}

int main(void) { return run_vectors(kernel); }
