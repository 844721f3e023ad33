// The local goes with its last use, and its name would then mean the global.
// expect: changed
// flags: --autodetect
// has: a[16] = 77;
#include "case.h"

const int count = 3;

void kernel(int n, int *restrict a, int *restrict b)
{
  const int count = 16;
  for (int i = 0; i <= count; i++)
    a[i] = 77;
  for (int i = 0; i < 16; i++)
    a[i] = b[i] + n;
}

int main(void) { return run_vectors(kernel); }
