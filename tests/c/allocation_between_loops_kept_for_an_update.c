// The loop after the allocation reads the fill.
// expect: unchanged
// flags: --autodetect
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  for (int i = 0; i < n; i++)
    a[i] = 77;
  int *t = malloc(SIDE * sizeof *t);
  for (int i = 0; i < n; i++)
    t[n - 1 - i] = b[i];
  for (int i = 0; i < n; i++)
    a[i] = t[i] + a[i];
  free(t);
}

int main(void) { return run_vectors(kernel); }
