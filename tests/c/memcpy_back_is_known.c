// The second call copies back what is still there.
// expect: changed
// flags: --autodetect
// lacks: memcpy(b
#include <string.h>

#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  memcpy(a, b, 16 * sizeof *a);
  memcpy(b, a, 16 * sizeof *a);
  a[-1] = n;
}

int main(void) { return run_vectors(kernel); }
