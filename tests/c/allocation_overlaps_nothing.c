// Fresh memory cannot overlap the parameters, so no fallback is needed.
// expect: changed
// lacks: = 77
#include "case.h"

void kernel(int n, int *a, int *b)
{
  int *tmp = malloc((2 * n + 1) * sizeof *tmp);
  if (!tmp)
    abort();
#pragma scop
  for (int i = 0; i < n; i++)
    tmp[i] = 77;
  for (int i = 0; i < n; i++)
    tmp[i] = b[i];
  for (int i = 0; i < n; i++)
    a[i] = tmp[n - 1 - i];
#pragma endscop
  free(tmp);
}

int main(void) { return run_overlapping(kernel); }
