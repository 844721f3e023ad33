// The break comes just before the store to the filled element.
// expect: unchanged
// flags: --autodetect
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  a[n] = 77;
  for (int i = n - 4; i < n + 4; i++) {
    if (i >= n)
      break;
    a[i] = b[i];
  }
}

int main(void) { return run_vectors(kernel); }
