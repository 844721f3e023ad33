// The address is stored in a global, through which every cell is read.
// expect: unchanged
#include "case.h"

struct { int *cells; } box;
void report(int count) { show(box.cells, count * sizeof(int)); }

void kernel(int n, int *restrict a, int *restrict b)
{
  int *tmp = malloc((2 * n + 1) * sizeof *tmp);
  if (!tmp)
    abort();
  box.cells = tmp;
#pragma scop
  for (int i = 0; i < 2 * n; i++)
    tmp[i] = b[i] + 100;
  for (int i = 0; i < n; i++)
    a[i] = tmp[2 * i];
#pragma endscop
  report(2 * n);
  free(tmp);
}

int main(void) { return run_vectors(kernel); }
