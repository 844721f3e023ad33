// Both paths reach the overwriting loop.
// expect: changed
// flags: --autodetect
// lacks: = 77
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  for (int i = 0; i < n; i++)
    a[i] = 77;
  if ((b[n] ^ b[0]) < 0)
    goto skip;
  b[0] = 5;
skip:
  for (int i = 0; i < n; i++)
    a[i] = b[i];
}

int main(void) { return run_vectors(kernel); }
