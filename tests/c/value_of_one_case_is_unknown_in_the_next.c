// The second case cannot count on the zeros of the first.
// expect: unchanged
// flags: --autodetect
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  switch (b[n] & 1) {
  case 0:
    for (int i = 0; i < 4; i++)
      a[i] = 0;
    break;
  default:
    a[1] = 0;
  }
}

int main(void) { return run_vectors(kernel); }
