// Where the allocation fails, the caller sees the fill.
// expect: unchanged
// flags: --autodetect
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  int *filled = b + SIDE;
  for (int i = 0; i < n; i++)
    filled[i] = 77;
  int *t = malloc(SIDE * sizeof *t);
  if (t == NULL)
    return;
  for (int i = 0; i < n; i++)
    t[n - 1 - i] = b[i];
  for (int i = 0; i < n; i++)
    filled[i] = t[i] + 1;
  for (int i = 0; i < n; i++)
    a[i] = filled[n - 1 - i];
  free(t);
}

int main(void) { return run_vectors(kernel); }
