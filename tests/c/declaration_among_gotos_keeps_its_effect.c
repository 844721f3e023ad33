// Nothing uses `last`, but its initializer counts.
// expect: changed
// flags: --autodetect
// has: b[i]++
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  for (int i = 0; i < n; i++) {
    a[i] = 77;
  again:
    b[i] += 8;
    int last __attribute__((unused)) = b[i]++;
    if (b[i] < 0)
      goto again;
  }
  for (int i = 0; i < n; i++)
    a[i] = i;
}

int main(void) { return run_vectors(kernel); }
