// A run-time test around the region would take the pragma from the loop.
// expect: unchanged
#include "case.h"

void kernel(int n, int *a, int *b)
{
#pragma omp critical
#pragma scop
  for (int i = 0; i < n; i++)
    b[i] += 1;
  for (int i = 0; i < n; i++)
    a[i] = 0;
  for (int i = 0; i < n; i++)
    a[i] = b[i];
#pragma endscop
}

int main(void) { return run_overlapping(kernel); }
