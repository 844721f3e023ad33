// The copy has no store left, but the allocation may still fail.
// expect: changed
// flags: --autodetect
// has: if (!copy)
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  int *cells = malloc((n + 1) * sizeof *cells);
  int *copy = cells;
  if (!copy)
    return;
  for (int i = 0; i <= n; i++)
    copy[i] = 77;
  for (int i = 0; i <= n; i++)
    cells[i] = b[i];
  for (int i = 0; i <= n; i++)
    a[i] = cells[n - i];
  free(cells);
}

int main(void) { return run_vectors(kernel); }
