// A buffer with no access left loses its allocation, null test and release.
// expect: changed
// lacks: spare
// lacks: malloc
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  int *spare = malloc((n + 1) * sizeof *spare);
  if (spare == NULL)
    return;
#pragma scop
  for (int i = 0; i < n; i++)
    spare[i] = b[i] * 2;
  for (int i = 0; i < n; i++)
    a[i] = spare[i];
  for (int i = 0; i < n; i++)
    a[i] = b[i];
#pragma endscop
  free(spare);
}

int main(void) { return run_vectors(kernel); }
