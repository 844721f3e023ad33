// Aligned and stack allocations are owned like any other.
// expect: changed
// lacks: spare
// lacks: stacked
#include <alloca.h>
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  int *spare = (int *)aligned_alloc(64, 256);
  int *stacked = alloca((n + 1) * sizeof(int));
  if (!spare) {
    abort();
  }
#pragma scop
  for (int i = 0; i < n; i++) {
    spare[i] = b[i] * 2;
    stacked[i] = spare[i];
  }
  for (int i = 0; i < n; i++)
    a[i] = b[i];
#pragma endscop
  free(spare);
}

int main(void) { return run_vectors(kernel); }
