// isl's AST builder loses i = 0 of the first loop for m = 0, 1, 4, 5, ...
// expect: changed
#include <stdio.h>

static void kernel(int m, float *restrict a) {
  float t[16] = {0};
#pragma scop
  for (int i = m / 2; i >= 0; i -= 2)
    t[i] = a[i] + 1;
  for (int i = m / 2; i >= 0; i -= 2)
    if (i <= 1)
      a[i] = t[i] * 2;
#pragma endscop
}

int main(void) {
  for (int m = -2; m < 9; m++) {
    float a[16] = {1, 2, 3};
    kernel(m, a);
    printf("%g %g\n", a[0], a[1]);
  }
}
