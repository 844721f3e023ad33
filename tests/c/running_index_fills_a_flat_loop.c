// The running index covers what the loop up to the product has filled.
// expect: changed
// flags: --autodetect
// has: (n >= 0)) {
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  for (int e = 0; e < n * n; e++)
    a[e] = 77;
  int at = 0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      a[at++] = b[i] + j;
}

int main(void) { return run_vectors(kernel); }
