// Only the cells updated in the copy need to be copied back.
// expect: changed
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
#pragma scop
  for (int i = 0; i < n; i++)
    b[i] = a[i];
  for (int i = 1; i < n - 1; i++)
    b[i] += i;
  for (int i = 0; i < n; i++)
    a[i] = b[i];
#pragma endscop
}

int main(void) { return run_vectors(kernel); }
