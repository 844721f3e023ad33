// A step that depends on data may skip any element but the first.
// expect: unchanged
// flags: --autodetect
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
    k += 1 + (b[k] < 0);
  }
}

int main(void) { return run_vectors(kernel); }
