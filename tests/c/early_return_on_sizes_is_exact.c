// The function returns early only where the fill is empty.
// expect: changed
// flags: --autodetect
// lacks: = 77
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  for (int i = 0; i < n; i++)
    a[i] = 77;
  if (n < 1)
    return;
  for (int i = 0; i < n; i++)
    a[i] = b[i];
}

int main(void) { return run_vectors(kernel); }
