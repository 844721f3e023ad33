// An array and a scalar go, and their neighbour in the declaration stays.
// expect: changed
// has: offset = n * 3
// lacks: spare
// lacks: twice
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  int spare[n + 1], offset = n * 3, twice;
#pragma scop
  for (int i = 0; i < n; i++) {
    twice = b[i] * 2;
    spare[i] = twice;
  }
  for (int i = 0; i < n; i++)
    a[i] = spare[i];
  for (int i = 0; i < n; i++)
    a[i] = b[i] + offset;
#pragma endscop
}

int main(void) { return run_vectors(kernel); }
