// The bound is the number of elements.
// expect: changed
// flags: --autodetect
// lacks: = 77
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  int t[8];
  for (int i = 0; i < 4; i++)
    t[4 + i] = 77;
  for (size_t i = 0; i < sizeof t / sizeof *t; i++)
    t[i] = b[i] + n;
  for (int i = 0; i < 8; i++)
    a[i] = t[7 - i];
}

int main(void) { return run_vectors(kernel); }
