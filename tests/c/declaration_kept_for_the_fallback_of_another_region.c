// The second region keeps its original as a fallback, and that stores to `spare`.
// expect: changed
// has: int spare
#include "case.h"

void kernel(int n, int *a, int *b)
{
  int spare;
#pragma scop
  spare = a[0];
#pragma endscop
  b[0] += 1;
#pragma scop
  spare = 0;
  for (int i = 0; i < n; i++)
    a[i] = 0;
  for (int i = 0; i < n; i++)
    a[i] = b[i];
#pragma endscop
  (void)spare;
}

int main(void) { return run_overlapping(kernel); }
