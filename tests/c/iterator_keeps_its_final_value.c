// Iterators read after the region end as before, even if their loops are empty or gone.
// expect: changed
// verify: tested
#include "case.h"

void kernel(int n, int a[restrict][SIDE], int b[restrict][SIDE])
{
  int i = -1, j = -2, k = -3;
#pragma scop
  for (i = 0; i < n; i++)
    for (j = 0; j < i; j += 2)
      a[i][j] = 77;
  for (k = 0; k < n; k++)
    for (int l = 0; l < n; l++)
      a[k][l] = b[k][l];
#pragma endscop
  show_value(i);
  show_value(j);
  show_value(k);
}

int main(void) { return run_matrices(kernel); }
