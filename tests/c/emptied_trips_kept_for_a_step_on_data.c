// Data moves `k`, so the trips that lose their store must still run.
// expect: changed
// flags: --autodetect
// lacks: p +=
#include "case.h"

static void kernel(int n, int *restrict a, int *restrict b)
{
  int *p = a, k = 0;
  for (int i = 0; i < n; i++) {
    *p++ = b[k];
    k += b[i] & 1;
  }
  for (int i = 0; i < n - 3; i++)
    a[i] = 1;
}

int main(void)
{
  return run_vectors(kernel);
}
