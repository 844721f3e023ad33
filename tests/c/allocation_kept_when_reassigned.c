// The pointer may have been turned to memory of the caller.
// expect: unchanged
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  int *tmp = malloc((2 * n + 1) * sizeof *tmp);
  if (!tmp)
    abort();
  if (n > 2) {
    free(tmp);
    tmp = b + 2 * SIDE;
  }
#pragma scop
  for (int i = 0; i < 2 * n; i++)
    tmp[i] = b[i] + 100;
  for (int i = 0; i < n; i++)
    a[i] = tmp[2 * i];
#pragma endscop
  if (n <= 2)
    free(tmp);
}

int main(void) { return run_vectors(kernel); }
