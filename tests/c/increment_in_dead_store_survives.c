// The stored value is dead, but the increment that yields it is not.
// expect: changed
// has: b[i]++
// lacks: = 77
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
#pragma scop
  for (int i = 0; i < n; i++)
    a[i] = b[i]++;
  for (int i = 0; i < n; i++)
    a[i] = 77;
  for (int i = 0; i < n; i++)
    a[i] = i;
#pragma endscop
}

int main(void) { return run_vectors(kernel); }
