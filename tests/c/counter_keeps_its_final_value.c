// The stores of a loop go, but its running index is read afterwards.
// expect: changed
// flags: --autodetect
// lacks: = 77
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  int at = 0;
  for (int i = 0; i < n; i++)
    a[at++] = 77;
  for (int i = 0; i < n; i++)
    a[i] = b[i];
  b[0] = at;
}

int main(void) { return run_vectors(kernel); }
