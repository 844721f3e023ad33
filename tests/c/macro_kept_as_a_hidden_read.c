// An object-like macro hides a read of the element being replaced.
// expect: unchanged
#include "case.h"

#define CARRY a[i]

void kernel(int n, int *restrict a, int *restrict b)
{
#pragma scop
  for (int i = 0; i < n; i++)
    a[i] = 77;
  for (int i = 0; i < n; i++)
    a[i] = b[i] + CARRY;
#pragma endscop
}

int main(void) { return run_vectors(kernel); }
