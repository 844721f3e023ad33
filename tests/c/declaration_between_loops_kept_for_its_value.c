// The declared shift moves the second loop past the fill.
// expect: unchanged
// flags: --autodetect
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  for (int i = 0; i < n; i++)
    a[i] = 77;
  const int shift = n;
  for (int i = 0; i < n; i++)
    a[i + shift] = b[i];
}

int main(void) { return run_vectors(kernel); }
