// Tiles bounded by min, max, floord and ceild cover just the range that they split.
// expect: changed
#include "case.h"

#define floord(n, d) (((n) < 0) ? -((-(n) + (d) - 1) / (d)) : (n) / (d))
#define ceild(n, d) (((n) < 0) ? -((-(n)) / (d)) : ((n) + (d) - 1) / (d))
#define min(x, y) ((x) < (y) ? (x) : (y))
#define max(x, y) ((x) > (y) ? (x) : (y))

void kernel(int n, int *restrict a, int *restrict b)
{
#pragma scop
  for (int i = -9; i < n; i++)
    a[i] = 77;
  for (int t = ceild(-9, 4); t <= floord(n - 6, 4); t++)
    for (int i = max(-7, 4 * t); i <= min(n - 6, 4 * t + 3); i++)
      a[i] = b[i];
#pragma endscop
}

int main(void) { return run_vectors(kernel); }
