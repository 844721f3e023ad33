// An index that runs on through a nest covers the fill.
// expect: changed
// flags: --autodetect
// lacks: = 77
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  for (int i = 0; i < 3 * n; i++)
    a[i] = 77;
  int at = 0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < 3; j++)
      a[at++] = b[i + j];
  b[-1] = at;
}

int main(void) { return run_vectors(kernel); }
