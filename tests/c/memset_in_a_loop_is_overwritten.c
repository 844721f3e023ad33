// Each row is cleared and then overwritten.
// expect: changed
// flags: --autodetect
// lacks: memset
#include <string.h>

#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  for (int i = 0; i < n; i++) {
    memset(a + 16 * i, 0, 8 * sizeof *a);
    for (int j = 0; j < 8; j++)
      a[16 * i + j] = b[i + j];
  }
}

int main(void) { return run_vectors(kernel); }
