// Only the tail still needs clearing, and one call does that.
// expect: changed
// flags: --autodetect
// has: memset
// lacks: 64 * sizeof
#include <string.h>

#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  memset(a, 0, 64 * sizeof *a);
  for (int i = 0; i < 40; i++)
    a[i] = b[i] + n;
}

int main(void) { return run_vectors(kernel); }
