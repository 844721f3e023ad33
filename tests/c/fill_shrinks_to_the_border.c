// Only the border of a filled matrix outlives the copy into its interior.
// expect: changed
#include "case.h"

void kernel(int n, int a[restrict][SIDE], int b[restrict][SIDE])
{
#pragma scop
  for (int i = 0; i < n + 2; i++)
    for (int j = 0; j < n + 2; j++)
      a[i][j] = 77;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      a[i + 1][j + 1] = b[i][j];
#pragma endscop
}

int main(void) { return run_matrices(kernel); }
