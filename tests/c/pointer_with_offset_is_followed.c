// A pointer into the middle of an array overwrites its elements.
// expect: changed
// flags: --autodetect
// lacks: = 77
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  for (int i = 64; i < 72; i++)
    a[i] = 77;
  int *p = a + 64;
  for (int i = 0; i < 8; i++)
    p[i] = b[i] + n;
}

int main(void) { return run_vectors(kernel); }
