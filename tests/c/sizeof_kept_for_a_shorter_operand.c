// The bound is the length of the shorter array.
// expect: unchanged
// flags: --autodetect
#include "case.h"

extern int half[4];

void kernel(int n, int *restrict a, int *restrict b)
{
  int t[8];
  for (int i = 0; i < 4; i++)
    t[4 + i] = 77;
  for (size_t i = 0; i < sizeof half / sizeof *t; i++)
    t[i] = b[i] + n;
  for (int i = 0; i < 8; i++)
    a[i] = t[7 - i];
}

int main(void) { return run_vectors(kernel); }
