// With the decrement first, the loop stops before element 0.
// expect: unchanged
// flags: --autodetect
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  a[0] = 77;
  int k = n > 0 ? n : 1;
  while (--k > 0)
    a[k] = b[k];
}

int main(void) { return run_vectors(kernel); }
