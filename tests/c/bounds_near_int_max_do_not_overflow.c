// The input never overflows, so a bound rounded up to the next stride must not.
// expect: changed
#include <limits.h>
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  int high = INT_MAX - (b[0] & 1);
  int low = high - n;
#pragma scop
  for (int i = low; i < high; i++)
    a[i - low] = 77;
  for (int i = low; i < high - 3; i += 4)
    a[i - low] = b[i - low];
#pragma endscop
}

int main(void) { return run_vectors(kernel); }
