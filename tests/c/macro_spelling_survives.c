// A rewritten statement is spelled with its macros.
// expect: changed
// has: = BACKGROUND;
// has: = AT(b, i, j);
#include "case.h"

#define AT(m, row, column) m[row][column]
#define BACKGROUND (70 + 7)

void kernel(int n, int a[restrict][SIDE], int b[restrict][SIDE])
{
#pragma scop
  for (int i = 0; i < n + 2; i++)
    for (int j = 0; j < n + 2; j++)
      AT(a, i, j) = BACKGROUND;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      AT(a, i + 1, j + 1) = AT(b, i, j);
#pragma endscop
}

int main(void) { return run_matrices(kernel); }
