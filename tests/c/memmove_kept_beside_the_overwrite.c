// The loop starts where the moved elements end.
// expect: unchanged
// flags: --autodetect
#include <string.h>

#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  memmove(a + 1, a, 16 * sizeof *a);
  for (int i = 0; i < 16; i++)
    a[i + 17] = b[i] + n;
}

int main(void) { return run_vectors(kernel); }
