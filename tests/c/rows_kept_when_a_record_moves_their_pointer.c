// The assignment gives the first cell another row.
// expect: unchanged
// flags: --autodetect --assume-no-alias
#include "case.h"

struct cell {
  int *row;
};

void store(struct cell **cells)
{
  cells[0][0].row[0] = 77;
  cells[0][0] = cells[0][1];
  cells[0][0].row[0] = 2;
}

void kernel(int n, int *restrict a, int *restrict b)
{
  struct cell pair[] = {{a + n}, {b}}, *cells = pair;
  store(&cells);
}

int main(void) { return run_vectors(kernel); }
