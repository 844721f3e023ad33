// Each part of the loop makes the second step, also after a `continue` that a macro hides.
// expect: changed
// flags: --autodetect
#include "case.h"

#define SKIP(test) if (test) continue

void kernel(int n, int *restrict a, int *restrict b)
{
  int k = 0;
  for (int i = 0; i < n; i++, k++) {
    a[k] = 77;
    SKIP(b[i] > 0);
    b[i] = 9;
  }
  for (int i = 0; i < 3; i++)
    a[i] = k;
}

int main(void) { return run_vectors(kernel); }
