// Two loops up to one product cover the same elements.
// expect: changed
// flags: --autodetect
// lacks: = 77
#include "case.h"

void kernel(int n, int m, int *restrict a, int *restrict b)
{
  for (int i = 0; i < n * m; i++)
    a[i] = 77;
  for (int i = 0; i < n * m; i++)
    a[i] = b[i];
}

void call(int n, int *a, int *b) { kernel(n, n % 5, a, b); }

int main(void) { return run_vectors(call); }
