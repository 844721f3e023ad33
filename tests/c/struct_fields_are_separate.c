// Overwriting one field kills the earlier store to it and spares its neighbour.
// expect: changed
// has: .im = b[i];
// lacks: = 77
#include "case.h"

struct { int re, im; } cells[SIDE];

void kernel(int n, int *restrict a, int *restrict b)
{
#pragma scop
  for (int i = 0; i < n; i++) {
    cells[i].re = 77;
    cells[i].im = b[i];
  }
  for (int i = 0; i < n; i++)
    cells[i].re = a[i];
#pragma endscop
  show(cells, sizeof cells);
}

int main(void) { return run_vectors(kernel); }
