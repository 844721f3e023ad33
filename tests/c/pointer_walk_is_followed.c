// A pointer that is set back walks over the same elements.
// expect: changed
// flags: --autodetect
// lacks: = 77
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  int *p, i;
  if (n < 1)
    return;
  for (i = 0, p = a; i < n; ++i)
    *p++ = 77;
  for (i = 0, p = a; i < n; ++i)
    *p++ = *b++;
}

int main(void) { return run_vectors(kernel); }
