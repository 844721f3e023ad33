// memmove reads the element before it covers it.
// expect: unchanged
// flags: --autodetect
#include <string.h>

#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  a[15] = 77;
  memmove(a + 1, a, 16 * sizeof *a);
  b[0] = n;
}

int main(void) { return run_vectors(kernel); }
