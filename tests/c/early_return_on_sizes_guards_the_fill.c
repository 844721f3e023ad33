// The fill is needed only at the sizes that return early.
// expect: changed
// flags: --autodetect
// has: = 77
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  for (int i = 0; i < n; i++)
    a[i] = 77;
  if (n > 4)
    return;
  for (int i = 0; i < n; i++)
    a[i] = b[i];
}

int main(void) { return run_vectors(kernel); }
