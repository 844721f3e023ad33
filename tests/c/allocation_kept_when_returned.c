// The caller reads every cell of the returned buffer.
// expect: unchanged
#include "case.h"

int *kernel(int n, int *restrict a, int *restrict b)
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
  return tmp;
}

int main(void)
{
  int a[SIDE], b[2 * SIDE];
  FOR_SIZES(n) {
    fill_ints(b, 2 * SIDE);
    int *result = kernel(n, a, b);
    show(result, 2 * n * sizeof *result);
    free(result);
  }
}
