// In a marked body too, an update needs the fill.
// expect: unchanged
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
#pragma scop
  int *t = malloc(SIDE * sizeof *t);
  if (t == NULL)
    return;
  for (int i = 0; i < n; i++)
    t[i] = 77;
  for (int i = 0; i < n; i++)
    t[i] += b[i];
  for (int i = 0; i < n; i++)
    a[i] = t[n - 1 - i];
  free(t);
#pragma endscop
}

int main(void) { return run_vectors(kernel); }
