// One case reads what was stored.
// expect: unchanged
// flags: --autodetect
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  a[2] = 77;
  switch (b[n] & 3) {
  case 0:
    b[-1] = a[2];
    break;
default:
    b[-2] = 5;
  }
  a[2] = b[2];
}

int main(void) { return run_vectors(kernel); }
