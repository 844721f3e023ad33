// A store to a narrow member leaves the other bytes of a wide one.
// expect: unchanged
#include "case.h"

union { int wide; char narrow; } cells[SIDE];

void kernel(int n, int *restrict a, int *restrict b)
{
#pragma scop
  for (int i = 0; i < n; i++)
    cells[i].wide = -1000 - a[i];
  for (int i = 0; i < n; i++)
    cells[i].narrow = (char)b[i];
#pragma endscop
  show(cells, sizeof cells);
}

int main(void) { return run_vectors(kernel); }
