// The second counter steps between the filled elements.
// expect: unchanged
// flags: --autodetect
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  for (int i = 0; i < n; i++)
    a[2 * i] = 77;
  for (int i = 0, j = 1; i < n; i++, j += 2)
    a[j] = b[i];
}

int main(void) { return run_vectors(kernel); }
