// The second loop adds to the special values.
// expect: unchanged
// flags: --autodetect
#include <math.h>

#include "case.h"

void kernel(int n, double *restrict a, double *restrict b)
{
  for (int i = 0; i < n; i++)
    a[i] = b[i] < 0 ? NAN : b[i] > 5 ? INFINITY : 77;
  for (int i = 0; i < n; i++)
    a[i] += b[i];
}

int main(void) { return run_doubles(kernel); }
