// The base pointer reads the second half.
// expect: unchanged
// flags: --autodetect
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  int *g = malloc((2 * n + 1) * sizeof *g);
  int *low = &g[0], *high = &g[n];
  for (int i = 0; i < n; i++)
    low[i] = b[i];
  for (int i = 0; i < n; i++)
    high[i] = 77;
  for (int i = 0; i < n; i++)
    a[i] = low[n - 1 - i] + g[n + i];
  free(g);
}

int main(void) { return run_vectors(kernel); }
