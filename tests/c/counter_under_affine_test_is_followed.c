// The counter steps in all but the first two iterations.
// expect: changed
// flags: --autodetect
// lacks: = 77
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  for (int i = 0; i < n; i++)
    a[i] = 77;
  int at = 0;
  for (int i = 0; i < n + 2; i++)
    if (i >= 2) {
      a[at] = b[i];
      at++;
    }
  b[-1] = at;
}

int main(void) { return run_vectors(kernel); }
