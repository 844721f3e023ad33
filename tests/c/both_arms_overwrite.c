// A store on both arms of a data-dependent branch is certain.
// expect: changed
// lacks: = 77
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
#pragma scop
  for (int i = 0; i < n; i++)
    a[i] = 77;
  for (int i = 0; i < n; i++)
    if (b[i] < 0)
      a[i] = -b[i];
    else
      a[i] = b[i] + 1;
#pragma endscop
}

int main(void) { return run_vectors(kernel); }
