// `%n` stores through an argument.
// expect: unchanged
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
  int t[1] = {0};
  printf("abc%n\n", t);
#pragma scop
  t[0] = 0;
#pragma endscop
  printf("%d\n", t[0]);
}
