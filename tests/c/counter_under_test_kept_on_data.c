// The counter steps as the data says.
// expect: unchanged
// flags: --autodetect
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  for (int i = 0; i < n; i++)
    a[i] = 77;
  int at = 0;
  for (int i = 0; i < n + 2; i++)
    if (b[i] >= 2) {
      a[at] = b[i];
      at++;
    }
  b[-1] = at;
}

int main(void) { return run_vectors(kernel); }
