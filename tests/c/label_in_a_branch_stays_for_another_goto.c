// One jump goes with its test, and the other still needs the label.
// expect: changed
// flags: --autodetect
// has: next:
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  for (int i = 0; i < n; i++) {
    if (b[i] & 1) {
      if (i < 2)
        goto next;
      if (b[i] & 2)
        goto next;
      a[i] = 77;
next:;
    }
  }
  for (int i = 0; i < 3; i++)
    a[i] = b[i];
}

int main(void) { return run_vectors(kernel); }
