// A parameter, a local and an iterator lose their only use, and no warning follows.
// expect: changed
// lacks: b[k] * scale
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  int k;
  int scale = n + 3;
#pragma scop
  for (k = 0; k < n; k++)
    a[k] = b[k] * scale;
  for (int i = 0; i < n; i++)
    a[i] = i;
#pragma endscop
}

int main(void) { return run_vectors(kernel); }
