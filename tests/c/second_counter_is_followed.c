// A second counter in the header steps over the filled elements.
// expect: changed
// flags: --autodetect
// lacks: = 77
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  for (int i = 0; i < n; i++)
    a[2 * i] = 77;
  for (int i = 0, j = 0; i < n; i++, j += 2)
    a[j] = b[i];
}

int main(void) { return run_vectors(kernel); }
