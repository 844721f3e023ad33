// Without its first target, the statement would run into the `else`.
// expect: changed
// flags: --autodetect
// has: else b[0] = 3;
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  if (n) b[1] = 2; else(a[0]) = b[0] = 3;
  a[0] = 1;
}

int main(void) { return run_vectors(kernel); }
