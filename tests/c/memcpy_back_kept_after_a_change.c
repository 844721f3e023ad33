// The copy has changed since it was made.
// expect: unchanged
// flags: --autodetect
#include <string.h>

#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  memcpy(a, b, 16 * sizeof *a);
  for (int i = 0; i < 16; i++)
    a[i] += n;
  memcpy(b, a, 16 * sizeof *a);
  a[-1] = n;
}

int main(void) { return run_vectors(kernel); }
