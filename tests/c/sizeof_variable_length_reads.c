// `sizeof` evaluates a variable length.
// expect: unchanged
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
  int n = 1, cells[8];
#pragma scop
  n = 5;
#pragma endscop
  printf("%zu\n", sizeof(*(int (*)[n])cells));
}
