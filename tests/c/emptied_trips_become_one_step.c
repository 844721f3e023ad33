// The trips that lose their store only move `p` and `k`, so one step of each stands for them.
// expect: changed
// flags: --autodetect
// has: p += n - 3;
// has: k -= 2 * n - 6;
#include "case.h"

static void kernel(int n, int *restrict a, int *restrict b)
{
  int *p = a, k = 2 * n;
  for (int i = n - 1; i >= 0; i--) {
    *p++ = b[k];
    k -= 2;
  }
  for (int i = 0; i < n - 3; i++)
    a[i] = 1;
}

int main(void)
{
  return run_vectors(kernel);
}
