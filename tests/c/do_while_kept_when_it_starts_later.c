// The loop starts after the element.
// expect: unchanged
// flags: --autodetect
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  a[0] = 77;
  int k = 1;
  do
    a[k] = b[k];
  while (++k < n);
}

int main(void) { return run_vectors(kernel); }
