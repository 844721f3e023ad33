// The early `return` leaves before the memory has escaped.
// expect: changed
// flags: --autodetect
// has: malloc(
// lacks: calloc(
#include "case.h"

int *doubled(int n, const int *from)
{
  int *cells = calloc(n, sizeof *cells);
  if (!cells)
    return 0;
  for (int i = 0; i < n; i++)
    cells[i] = 2 * from[i];
  return cells;
}

void kernel(int n, int *restrict a, int *restrict b)
{
  int *cells = doubled(n + 1, b);
  a[0] = cells[n];
  free(cells);
}

int main(void) { return run_vectors(kernel); }
