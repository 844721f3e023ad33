// Both loops run, or neither.
// expect: changed
// flags: --autodetect
// lacks: = 77
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  for (int i = 0; i < n; i++) {
    if (b[i] > 0) {
      for (int k = 0; k < 6; k++)
        a[6 * i + k] = 77;
      for (int k = 0; k < 6; k++)
        a[6 * i + k] = b[i] * k;
    }
  }
}

int main(void) { return run_vectors(kernel); }
