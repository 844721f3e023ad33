// An array with no access left is still needed for its size.
// expect: changed
// has: int spare[SIDE];
// lacks: b[i] * 2
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  int spare[SIDE];
#pragma scop
  for (int i = 0; i < n; i++)
    spare[i] = b[i] * 2;
  for (int i = 0; i < n; i++)
    a[i] = spare[i];
  for (int i = 0; i < n; i++)
    a[i] = b[i];
#pragma endscop
  show_value(sizeof spare);
}

int main(void) { return run_vectors(kernel); }
