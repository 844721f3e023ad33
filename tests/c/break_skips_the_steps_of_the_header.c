// After the last trip, the second step would overflow.
// expect: changed
// flags: --autodetect
// has: break;
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  int k = 0;
  for (int i = 0; i < n; i++, k += 1000000000) {
    a[i] = 77;
    b[i] = k;
    if (k >= 2000000000)
      break;
  }
  a[1] = 2;
}

int main(void) { return run_vectors(kernel); }
