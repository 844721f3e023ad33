// The pointer may still be null at its test.
// expect: changed
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void kernel(int skips) {
  int *p = NULL;
  if (skips)
    goto test;
  p = malloc(sizeof(int));
test:
  if (!p) {
    puts("null");
    return;
  }
#pragma scop
  p[0] = 1;
#pragma endscop
  free(p);
}

int main(void) {
  kernel(0);
  kernel(1);
}
