// Splitting a loop neither redeclares nor merges the variables of its blocks.
// expect: changed
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
#pragma scop
  for (int i = 0; i < n; i++) {
    int t = b[i] + 1;
    a[i] = t;
    {
      int t = b[i] * 3;
      a[i + n] = t;
    }
    b[i] = t;
  }
  for (int i = 1; i < n - 1; i++)
    a[i] = 5;
#pragma endscop
}

int main(void) { return run_vectors(kernel); }
