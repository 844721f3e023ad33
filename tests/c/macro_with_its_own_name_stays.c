// Written out, the expansion would be expanded again.
// expect: unchanged
// flags: --autodetect
#include "case.h"

#define abs(x) (abs(x) + 1)
#define BOTH(first, second) { first = 77; second = abs(n); }

void kernel(int n, int *restrict a, int *restrict b)
{
  for (int i = 0; i < n; i++)
    BOTH(a[i], b[i])
  for (int i = 0; i < 3; i++)
    a[i] = 0;
}

int main(void) { return run_vectors(kernel); }
