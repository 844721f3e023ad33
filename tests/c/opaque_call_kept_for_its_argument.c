// The call reads the buffer that it is given.
// expect: unchanged
// flags: --autodetect
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  int t[SIDE];
  for (int i = 0; i < n; i++)
    t[i] = 77;
  show(t, n * sizeof *t);
  for (int i = 0; i < n; i++)
    t[i] = b[i] + 1;
  for (int i = 0; i < n; i++)
    a[i] = t[n - 1 - i];
}

int main(void) { return run_vectors(kernel); }
