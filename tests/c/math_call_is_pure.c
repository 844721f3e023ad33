// A call to a math function goes with its dead store.
// expect: changed
// lacks: sqrt(b[i])
#include <math.h>
#include "case.h"

void kernel(int n, double *restrict a, double *restrict b)
{
#pragma scop
  for (int i = 0; i < n; i++)
    a[i] = sqrt(b[i]);
  for (int i = 0; i < n; i++)
    a[i] = b[i];
#pragma endscop
}

int main(void) { return run_doubles(kernel); }
