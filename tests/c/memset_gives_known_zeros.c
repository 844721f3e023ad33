// After memset, the elements are zero already.
// expect: changed
// flags: --autodetect
// lacks: a[i] = 0
#include <string.h>

#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  memset(a, 0, 16 * sizeof *a);
  for (int i = 0; i < 16; i++)
    b[i] += a[15 - i] % 5 + n;
  for (int i = 0; i < 16; i++)
    a[i] = 0;
}

int main(void) { return run_vectors(kernel); }
