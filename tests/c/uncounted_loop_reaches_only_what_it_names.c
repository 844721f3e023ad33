// A search between the loops does not look at the fill.
// expect: changed
// flags: --autodetect
// lacks: = 77
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  if (n < 1)
    return;
  for (int i = 0; i < n; i++)
    a[i] = 77;
  int k = 0;
  while (k < n && b[k] > b[k + 1])
    k++;
  for (int i = 0; i < n; i++)
    a[i] = b[i] + k;
}

int main(void) { return run_vectors(kernel); }
