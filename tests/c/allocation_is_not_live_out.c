// A null test and a release are no escapes.
// expect: changed
// has: free(tmp);
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  int *tmp = malloc((2 * n + 1) * sizeof *tmp);
  if (!tmp)
    abort();
#pragma scop
  for (int i = 0; i < 2 * n; i++)
    tmp[i] = b[i] + 100;
  for (int i = 0; i < n; i++)
    a[i] = tmp[2 * i];
#pragma endscop
  free(tmp);
}

int main(void) { return run_vectors(kernel); }
