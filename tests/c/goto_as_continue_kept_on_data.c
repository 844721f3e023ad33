// A jump on data may skip any store.
// expect: unchanged
// flags: --autodetect
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  for (int i = 0; i < n; i += 2)
    a[i] = 77;
  for (int i = 0; i < n; i++) {
    if (b[i] < 0)
      goto next;
    a[i] = b[i];
next:;
  }
}

int main(void) { return run_vectors(kernel); }
