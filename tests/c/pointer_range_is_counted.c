// A loop up to an end pointer covers the fill.
// expect: changed
// flags: --autodetect
// lacks: = 77
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  for (int i = 0; i < 8; i++)
    a[i] = 77;
  int *p = a, *end = p + 8;
  while (p != end)
    *p++ = *b++ + n;
}

int main(void) { return run_vectors(kernel); }
