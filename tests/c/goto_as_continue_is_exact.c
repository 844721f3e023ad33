// The jump skips only elements that were not filled.
// expect: changed
// flags: --autodetect
// lacks: = 77
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  for (int i = 0; i < n; i += 2)
    a[i] = 77;
  for (int i = 0; i < n; i++) {
    if (i % 2 == 1)
      goto next;
    a[i] = b[i];
next:;
  }
}

int main(void) { return run_vectors(kernel); }
