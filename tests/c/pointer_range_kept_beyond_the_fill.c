// The range starts at the end of the fill.
// expect: unchanged
// flags: --autodetect
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  for (int i = 0; i < 8; i++)
    a[i] = 77;
  int *p = a + 8, *end = p + 8;
  while (p != end)
    *p++ = *b++ + n;
}

int main(void) { return run_vectors(kernel); }
