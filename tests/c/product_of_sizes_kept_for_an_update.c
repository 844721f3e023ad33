// The second loop adds to what the first stored.
// expect: unchanged
// flags: --autodetect
#include "case.h"

void kernel(int n, int m, int *restrict a, int *restrict b)
{
  for (int i = 0; i < n * m; i++)
    a[i] = 77;
  for (int i = 0; i < n * m; i++)
    a[i] += b[i];
}

void call(int n, int *a, int *b) { kernel(n, n % 5, a, b); }

int main(void) { return run_vectors(call); }
