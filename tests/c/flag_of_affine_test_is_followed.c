// The flag is set exactly on the filled elements.
// expect: changed
// flags: --autodetect
// lacks: = 77
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  for (int i = 1; i <= n; i++)
    a[i] = 77;
  for (int i = 0; i < n + 2; i++) {
    int inside = 1;
    if (i < 1 || i > n)
      inside = 0;
    if (inside)
      a[i] = b[i];
  }
}

int main(void) { return run_vectors(kernel); }
