// A jump out of the region may expose the fill.
// expect: unchanged
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
#pragma scop
  for (int i = 0; i < n; i++)
    a[i] = 77;
  for (int i = 0; i < n; i++) {
    if (b[i] < 0)
      goto done;
    a[i] = b[i];
  }
#pragma endscop
  done:
  show_value(n);
}

int main(void) { return run_vectors(kernel); }
