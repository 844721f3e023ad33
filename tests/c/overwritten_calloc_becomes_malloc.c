// None of the zeros is read.
// expect: changed
// flags: --autodetect
// has: malloc
// lacks: calloc
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  int *t = calloc(SIDE, sizeof *t);
  if (!t)
    abort();
  for (int i = 0; i < SIDE; i++)
    t[i] = b[i] + n;
  for (int i = 0; i < SIDE; i++)
    a[i] = t[SIDE - 1 - i];
  free(t);
}

int main(void) { return run_vectors(kernel); }
