// The stores of a walk go, but a later store needs its pointer.
// expect: changed
// flags: --autodetect
// lacks: = 77
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  int *p = a;
  for (int i = 0; i < n; i++)
    *p++ = 77;
  *p = 5;
  for (int i = 0; i < n; i++)
    a[i] = b[i];
}

int main(void) { return run_vectors(kernel); }
