// A declaration does not end the region.
// expect: changed
// flags: --autodetect
// lacks: = 77
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  for (int i = 0; i < n; i++)
    a[i] = 77;
  const int shift = 0;
  for (int i = 0; i < n; i++)
    a[i + shift] = b[i];
}

int main(void) { return run_vectors(kernel); }
