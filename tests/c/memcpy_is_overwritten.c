// A loop overwrites all that memcpy wrote.
// expect: changed
// flags: --autodetect
// lacks: memcpy
#include <string.h>

#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  memcpy(a, b, 16 * sizeof *a);
  for (int i = 0; i < 16; i++)
    a[i] = n + i;
}

int main(void) { return run_vectors(kernel); }
