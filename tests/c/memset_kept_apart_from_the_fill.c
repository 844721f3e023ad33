// memset starts at the end of the fill.
// expect: unchanged
// flags: --autodetect
#include <string.h>

#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  if (n < 0)
    return;
  for (int i = 0; i < n; i++)
    a[i] = 77;
  memset(a + n, 0, n * sizeof *a);
  b[0] = n;
}

int main(void) { return run_vectors(kernel); }
