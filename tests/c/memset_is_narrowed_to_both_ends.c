// The middle is overwritten, so only the two ends are cleared.
// expect: changed
// flags: --autodetect
// has: memset
// lacks: 96 * sizeof
#include <string.h>

#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  memset(a, 0, 96 * sizeof *a);
  for (int i = 24; i < 64; i++)
    a[i] = b[i] + n;
}

int main(void) { return run_vectors(kernel); }
