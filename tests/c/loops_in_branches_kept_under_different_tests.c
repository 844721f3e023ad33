// The first loop may run without the second.
// expect: unchanged
// flags: --autodetect
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  for (int i = 0; i < n; i++) {
    if (b[i] > 0) {
      for (int k = 0; k < 6; k++)
        a[6 * i + k] = 77;
    }
    if (b[i + 1] > 0) {
      for (int k = 0; k < 6; k++)
        a[6 * i + k] = b[i] * k;
    }
  }
}

int main(void) { return run_vectors(kernel); }
