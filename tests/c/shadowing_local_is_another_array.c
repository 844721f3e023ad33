// Stores to an inner array of the same name die, and hide nothing of the outer one.
// expect: changed
// has: tmp[i] = b[i];
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  int tmp[SIDE] = {0};
#pragma scop
  for (int i = 0; i < n; i++)
    tmp[i] = b[i];
  {
    int tmp[SIDE];
    for (int i = 0; i < n; i++)
      tmp[i] = 77 + i;
    for (int i = 0; i < n / 2; i++)
      a[i] = tmp[i];
  }
#pragma endscop
  show(tmp, sizeof tmp);
}

int main(void) { return run_vectors(kernel); }
