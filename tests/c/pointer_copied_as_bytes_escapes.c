// A copy of the bytes of a pointer is a pointer.
// expect: unchanged
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
  int *p = malloc(sizeof(int)), *q;
  memcpy(&q, &p, sizeof p);
#pragma scop
  p[0] = 7;
#pragma endscop
  printf("%d\n", q[0]);
  free(p);
}
