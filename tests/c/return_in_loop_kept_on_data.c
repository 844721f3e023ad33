// A return on data may come before any overwriting store.
// expect: unchanged
// flags: --autodetect
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  for (int i = 0; i < n; i++)
    a[i] = 77;
  for (int i = 0; i < 2 * n; i++) {
    if (i >= n || b[i] < 0)
      return;
    a[i] = b[i];
  }
}

int main(void) { return run_vectors(kernel); }
