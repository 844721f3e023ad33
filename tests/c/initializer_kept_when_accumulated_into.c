// Each trip adds to the zeros.
// expect: unchanged
// flags: --autodetect
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  for (int i = 0; i < n; i++) {
    int t[4] = {0};
    for (int j = 0; j < 4; j++)
      t[j] += b[4 * i + j];
    for (int j = 0; j < 4; j++)
      a[4 * i + j] = t[3 - j];
  }
}

int main(void) { return run_vectors(kernel); }
