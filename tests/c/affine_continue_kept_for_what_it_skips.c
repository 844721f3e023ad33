// The continue skips exactly the filled elements.
// expect: unchanged
// flags: --autodetect
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  for (int i = 0; i < n; i += 2)
    a[i] = 77;
  for (int i = 0; i < n; i++) {
    if (i % 2 == 0)
      continue;
    a[i] = b[i];
  }
}

int main(void) { return run_vectors(kernel); }
