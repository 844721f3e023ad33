// Equal subscripts of the two views are other rows, and others are the same row.
// expect: unchanged
// flags: --autodetect --assume-no-alias
#include "case.h"

int sum(int **rows)
{
  int *(*pairs)[2] = (void *)rows, *(*singles)[1] = (void *)rows;
  pairs[1][0][0] = 77;
  singles[1][0][0] = 1;
  rows[2][1] = 78;
  int seen = pairs[1][0][1];
  rows[2][1] = 2;
  return seen;
}

void kernel(int n, int *restrict a, int *restrict b)
{
  int *rows[] = {a, a + SIDE, a + 2 * SIDE, a + 3 * SIDE};
  b[n] = sum(rows);
}

int main(void) { return run_vectors(kernel); }
