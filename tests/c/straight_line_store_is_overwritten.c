// A function needs no loop to be simplified.
// expect: changed
// flags: --autodetect
// lacks: = 77
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  a[0] = 77;
  a[1] = b[0] + b[2];
  a[0] = b[1] + n;
}

int main(void) { return run_vectors(kernel); }
