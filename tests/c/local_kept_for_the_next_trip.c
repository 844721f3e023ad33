// The enclosing loop comes back to a read that precedes the region.
// expect: unchanged
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  int tmp[2 * SIDE] = {0};
  for (int t = 0; t < 3; t++) {
    for (int i = 0; i < 2 * n; i++)
      show_value(tmp[i]);
#pragma scop
    for (int i = 0; i < 2 * n; i++)
      tmp[i] = b[i] + t;
    for (int i = 0; i < n; i++)
      a[i] += tmp[2 * i];
#pragma endscop
  }
}

int main(void) { return run_vectors(kernel); }
