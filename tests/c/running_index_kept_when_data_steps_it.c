// The index advances only for some of the data.
// expect: unchanged
// flags: --autodetect
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  for (int i = 0; i < 3 * n; i++)
    a[i] = 77;
  int at = 0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < 3; j++)
      if (b[i + j] >= 0)
        a[at++] = b[i + j];
  b[-1] = at;
}

int main(void) { return run_vectors(kernel); }
