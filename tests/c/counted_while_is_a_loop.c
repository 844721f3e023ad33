// A while loop with a counter overwrites the fill.
// expect: changed
// flags: --autodetect
// lacks: = 77
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  if (n < 1)
    return;
  for (int i = 1; i < n; i++)
    a[i] = 77;
  int k = 0;
  while (k < n) {
    a[k] = b[k];
    k++;
  }
}

int main(void) { return run_vectors(kernel); }
