// The body is written anew without a store, and its jump stays.
// expect: changed
// flags: --autodetect
// has: next:
// lacks: = 78
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  for (int i = 0; i < n; i++) {
    if (b[i] < 2)
      goto next;
    a[i] = 78;
    a[i] = 77;
next:;
  }
  for (int i = 0; i < 3; i++)
    a[i] = b[i];
}

int main(void) { return run_vectors(kernel); }
