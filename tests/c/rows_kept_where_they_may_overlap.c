// The rows behind a pointer to pointers may overlap.
// expect: unchanged
#include <stdio.h>

static void kernel(int n, double **a, double *last) {
#pragma scop
  for (int i = 0; i < n; i++)
    a[i][0] = 1;
  *last = a[0][1];
  for (int i = 0; i < n; i++)
    a[i][0] = 2;
#pragma endscop
}

int main(void) {
  double cells[4] = {0}, *rows[2] = {cells, cells + 1}, last;
  kernel(2, rows, &last);
  printf("%g %g\n", cells[0], last);
}
