// The new test around the branch decides the old one. The statement stays, and its two labels go.
// expect: changed
// flags: --autodetect
// has: a[i] += 1; /* always */
// lacks: next
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  for (int i = 0; i < n; i++)
    if (b[i] & 1) {
      if (i < 1)
        goto next;
      if (i < 2)
        goto next_too;
      a[i] = 77;
next:
next_too:
      a[i] += 1; /* always */
    }
  for (int i = 0; i < 3; i++)
    a[i] = b[i];
}

int main(void) { return run_vectors(kernel); }
