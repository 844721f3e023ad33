// The run-time test must not come between the pragma and its loop.
// expect: changed
// flags: --autodetect
// has: } else {
#include "case.h"

void kernel(int n, int *a, int *b)
{
#pragma GCC unroll 2
  for (int i = 0; i < n; i++)
    a[i] = 0;
  for (int i = 1; i < n; i++)
    a[i] = b[i];
}

int main(void) { return run_overlapping(kernel); }
