// The ramp has left another number in that element, and it is read.
// expect: unchanged
// flags: --autodetect
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  for (int k = 0; k < 80; k++)
    a[k] = k;
  for (int k = 0; k < 80; k++)
    b[k] = a[79 - k] + n;
  a[77] = 78;
}

int main(void) { return run_vectors(kernel); }
