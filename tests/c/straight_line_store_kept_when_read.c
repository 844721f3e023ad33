// The first store is read before the second.
// expect: unchanged
// flags: --autodetect
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  a[0] = 77;
  a[1] = b[0] + a[0];
  a[0] = b[1] + n;
}

int main(void) { return run_vectors(kernel); }
