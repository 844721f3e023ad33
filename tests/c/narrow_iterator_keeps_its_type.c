// An iterator that is replaced by its value keeps its type.
// expect: changed
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
  size_t size;
#pragma scop
  for (short i = 0; i < 4; i++)
    size = sizeof((i));
#pragma endscop
  printf("%zu\n", size);
}
