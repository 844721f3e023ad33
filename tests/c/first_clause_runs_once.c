// A new test would need the value of `m` after the first clause, which must not run twice.
// expect: unchanged
// flags: --autodetect
#include "case.h"

void store(int n, int m, int *restrict a, const int *restrict b)
{
  int *p = a + m;
  m--;
  for (m++; m < n; m++) {
    a[m] = 77;
    if (b[m] > 3)
      break;
  }
  *p = 2;
}

void kernel(int n, int *restrict a, int *restrict b)
{
  store(n, 0, a, b);
}

int main(void) { return run_vectors(kernel); }
