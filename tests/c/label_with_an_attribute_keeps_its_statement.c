// Apart from its label, gcc would take the assignment for a declaration.
// expect: unchanged
// flags: --autodetect
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  for (int i = 0; i < n; i++) {
    int s = 0;
    if (b[i] & 1) {
      if (i < 2)
        goto next;
      a[i] = 7;
next: __attribute__((unused)) s = b[i];
    }
    a[i] += s;
  }
  for (int i = 0; i < 3; i++)
    a[i] = b[i];
}

int main(void) { return run_vectors(kernel); }
