// A pointer to the first element is used for all rows.
// expect: unchanged
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
  int m[2][2], sum;
#pragma scop
  m[1][0] = 1;
  int *p = &m[0][0];
  sum = p[2];
  m[1][0] = 2;
#pragma endscop
  printf("%d %d\n", sum, m[1][0]);
}
