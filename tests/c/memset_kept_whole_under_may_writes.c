// No element of the middle is certain to be overwritten.
// expect: unchanged
// flags: --autodetect
#include <string.h>

#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  memset(a, 0, 96 * sizeof *a);
  for (int i = 24; i < 64; i++)
    if (b[i] > 0)
      a[i] = b[i] + n;
}

int main(void) { return run_vectors(kernel); }
