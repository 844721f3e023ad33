// The return ends the loop just after the filled part.
// expect: changed
// flags: --autodetect
// lacks: = 77
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  for (int i = 0; i < n; i++)
    a[i] = 77;
  for (int i = 0; i < 2 * n; i++) {
    if (i >= n)
      return;
    a[i] = b[i];
  }
}

int main(void) { return run_vectors(kernel); }
