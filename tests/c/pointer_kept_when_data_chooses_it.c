// The pointer may be either of two arrays.
// expect: unchanged
// flags: --autodetect
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  if (n < 1)
    return;
  for (int i = 0; i < n; i++)
    a[i] = 77;
  int *p = (b[n] ^ b[0]) < 0 ? a : a + SIDE;
  for (int i = 0; i < n; i++)
    p[i] = b[i];
}

int main(void) { return run_vectors(kernel); }
