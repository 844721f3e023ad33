// Without the first declarator, the attribute would apply to the last one too.
// expect: changed
// flags: --autodetect
// has: int unused[8], __attribute__
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  int unused[8], __attribute__((aligned(64))) first = n, wide = 1000;
  for (int i = 0; i < 8; i++)
    unused[i] = b[i];
  a[0] = unused[0] = first;
  a[1] = wide;
}

int main(void) { return run_vectors(kernel); }
