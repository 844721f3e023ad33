// The root of a negative number sets errno, which is read afterwards.
// expect: unchanged
// flags: --keep-errno
#include <errno.h>
#include <math.h>
#include "case.h"

void kernel(int n, double *restrict a, double *restrict b)
{
  errno = 0;
#pragma scop
  for (int i = 0; i < n; i++)
    a[i] = sqrt(b[i]);
  for (int i = 0; i < n; i++)
    a[i] = b[i];
#pragma endscop
  show_value(errno == EDOM);
}

int main(void) { return run_doubles(kernel); }
