// The sum reads `rows[0]` as `rows[i]`.
// expect: changed
// has: rows[0][1] = 77;
// flags: --autodetect --assume-no-alias
#include "case.h"

int sum(int n, int **rows)
{
  int total = 0;
  rows[0][1] = 77;
  for (int i = 0; i < n; i++)
    total += rows[i][1];
  rows[0][1] = 2;
  return total;
}

void kernel(int n, int *restrict a, int *restrict b)
{
  int *rows[] = {a, a + SIDE};
  b[0] = sum(n < 2 ? 1 : 2, rows);
}

int main(void) { return run_vectors(kernel); }
