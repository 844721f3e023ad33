// The new loops declare a counter whose type the source does not name.
// expect: changed
// flags: --autodetect
// has: for (int i = 4;
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  for (__auto_type i = 0; i < n; i++)
    a[i] = 77;
  for (int i = 0; i < 4; i++)
    a[i] = b[i];
}

int main(void) { return run_vectors(kernel); }
