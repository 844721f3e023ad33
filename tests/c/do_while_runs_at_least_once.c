// The first trip overwrites the element, whatever the size.
// expect: changed
// flags: --autodetect
// lacks: = 77
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  a[0] = 77;
  int k = 0;
  do
    a[k] = b[k];
  while (++k < n);
}

int main(void) { return run_vectors(kernel); }
