// Bytes of 1 do not make an element 1.
// expect: unchanged
// flags: --autodetect
#include <string.h>

#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  memset(a, 1, 16 * sizeof *a);
  for (int i = 0; i < 16; i++)
    b[i] += a[15 - i] % 5 + n;
  for (int i = 0; i < 16; i++)
    a[i] = 1;
}

int main(void) { return run_vectors(kernel); }
