// The ramp has left 77 in that element.
// expect: changed
// flags: --autodetect
// lacks: a[77]
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  for (int k = 0; k < 80; k++)
    a[k] = k;
  for (int k = 0; k < 80; k++)
    b[k] = a[79 - k] + n;
  a[77] = 77;
}

int main(void) { return run_vectors(kernel); }
