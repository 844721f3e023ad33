// The fill goes under a test for overlap. The load is lifted after it.
// flags: --hoist-loads --autodetect
// verify: tested
// expect: changed
// has: const int b_i = b[i];
// has: the original, for when the test fails
void kernel(int n, int *a, int *b)
{
  for (int i = 0; i < n; i++)
    a[i] = 77;
  for (int i = 0; i < n; i++)
    a[i] = b[i] + 1;
  for (int i = 0; i < n; i++)
    a[i] = a[i] < 0 ? b[i] : 1;
}

#include "case.h"

int main(void) { return run_overlapping(kernel); }
