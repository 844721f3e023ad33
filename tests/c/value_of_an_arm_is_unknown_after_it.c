// The last loop cannot count on zeros that the arm may not have stored.
// expect: unchanged
// flags: --autodetect
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  if ((b[n] ^ b[0]) < 0) {
    for (int i = 0; i < 4; i++)
      a[i] = 0;
    b[1] = a[b[2] * b[2] % 4];
  }
  for (int i = 0; i < 4; i++)
    a[i] = 0;
}

int main(void) { return run_vectors(kernel); }
