// A loop overwrites all that memmove wrote.
// expect: changed
// flags: --autodetect
// lacks: memmove
#include <string.h>

#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  memmove(a + 1, a, 16 * sizeof *a);
  for (int i = 0; i < 16; i++)
    a[i + 1] = b[i] + n;
}

int main(void) { return run_vectors(kernel); }
