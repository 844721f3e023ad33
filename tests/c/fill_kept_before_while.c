// A while loop may stop before it overwrites anything.
// expect: unchanged
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  int k = 0;
#pragma scop
  for (int i = 0; i < n; i++)
    a[i] = 77;
  while (k < n && b[k] >= 0) {
    a[k] = b[k];
    k++;
  }
#pragma endscop
  show_value(k);
}

int main(void) { return run_vectors(kernel); }
