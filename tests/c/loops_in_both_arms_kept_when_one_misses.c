// One arm stores elsewhere.
// expect: unchanged
// flags: --autodetect
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  for (int i = 0; i < n; i++)
    a[i] = 77;
  if ((b[n] ^ b[0]) < 0) {
    for (int i = 0; i < n; i++)
      a[i] = b[i];
  } else {
    for (int i = 0; i < n; i++)
      a[n + i] = -b[i];
  }
}

int main(void) { return run_vectors(kernel); }
