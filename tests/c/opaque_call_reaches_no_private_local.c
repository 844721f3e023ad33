// A call between the loops cannot see the local.
// expect: changed
// flags: --autodetect
// lacks: = 77
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  int t[SIDE];
  for (int i = 0; i < n; i++)
    t[i] = 77;
  show_value(n);
  for (int i = 0; i < n; i++)
    t[i] = b[i] + 1;
  for (int i = 0; i < n; i++)
    a[i] = t[n - 1 - i];
}

int main(void) { return run_vectors(kernel); }
