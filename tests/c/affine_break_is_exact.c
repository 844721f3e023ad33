// The break comes just after the store to the last filled element.
// expect: changed
// flags: --autodetect
// lacks: = 77
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  a[n] = 77;
  for (int i = n - 4; i < n + 4; i++) {
    a[i] = b[i];
    if (i >= n)
      break;
  }
}

int main(void) { return run_vectors(kernel); }
