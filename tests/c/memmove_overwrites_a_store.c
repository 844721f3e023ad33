// memmove covers the element without reading it.
// expect: changed
// flags: --autodetect
// lacks: = 77
#include <string.h>

#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  a[16] = 77;
  memmove(a + 1, a, 16 * sizeof *a);
  b[0] = n;
}

int main(void) { return run_vectors(kernel); }
