// `assert` only tests its operands.
// expect: changed
// lacks: t[i] = 2
#include <assert.h>
#include <stdio.h>
#include <stdlib.h>

static void kernel(int n, double *restrict a) {
  double *t = malloc(8 * sizeof *t);
  assert(t);
  assert(a != NULL && n <= 8);
#pragma scop
  for (int i = 0; i < n; i++) {
    t[i] = 2;
    a[i] = i;
  }
#pragma endscop
  free(t);
}

int main(void) {
  double a[8];
  kernel(8, a);
  printf("%g\n", a[7]);
}
