// Each iteration may jump before it stores.
// expect: unchanged
// flags: --autodetect
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  for (int i = 0; i < n; i++)
    a[i] = 77;
  for (int i = 0; i < n; i++) {
    if (b[i] < 0)
      goto next;
    a[i] = b[i];
    b[i] = 1;
next:;
  }
}

int main(void) { return run_vectors(kernel); }
