// The loop adds to the zeros.
// expect: unchanged
// flags: --autodetect
#include <string.h>

#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  memset(a, 0, 16 * sizeof *a);
  for (int i = 0; i < 16; i++)
    a[i] += b[i] + n;
}

int main(void) { return run_vectors(kernel); }
