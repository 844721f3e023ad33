// The flat pointer reads only the second row.
// expect: changed
// flags: --autodetect
// lacks: = 77
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  int t[2][8];
  const int *flat = (const int *)t;
  for (int j = 0; j < 8; j++)
    t[0][j] = 77;
  for (int j = 0; j < 8; j++)
    t[1][j] = b[j] + n;
  for (int i = 0; i < 8; i++)
    a[i] = flat[15 - i] + flat[8 + i];
}

int main(void) { return run_vectors(kernel); }
