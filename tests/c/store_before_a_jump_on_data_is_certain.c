// Each iteration stores before it may jump.
// expect: changed
// flags: --autodetect
// lacks: = 77
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  for (int i = 0; i < n; i++)
    a[i] = 77;
  for (int i = 0; i < n; i++) {
    a[i] = 1;
    if (b[i] < 0)
      goto next;
    a[i] = b[i];
next:;
  }
}

int main(void) { return run_vectors(kernel); }
