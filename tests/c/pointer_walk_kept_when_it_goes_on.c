// The second loop goes on from where the first stopped.
// expect: unchanged
// flags: --autodetect
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  int *p, i;
  if (n < 1)
    return;
  for (i = 0, p = a; i < n; ++i)
    *p++ = 77;
  for (i = 0; i < n; ++i)
    *p++ = *b++;
}

int main(void) { return run_vectors(kernel); }
