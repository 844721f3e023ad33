// A record lies in the flexible member of another of its type.
// expect: unchanged
// flags: --autodetect
#include <stdio.h>
#include <stdlib.h>
struct block { int n; unsigned char data[]; };
__attribute__((weak)) void f(struct block *outer, int *restrict c) {
  struct block *inner = (struct block *)outer->data;
  for (int i = 0; i < inner->n; i++) c[i] = 1;
  outer->data[0] = 0;
  for (int i = 0; i < inner->n; i++) c[i] = 2;
}
int main(void) {
  int c[4] = {0};
  struct block *outer = malloc(64);
  ((struct block *)outer->data)->n = 3;
  f(outer, c);
  printf("%d\n", c[0]);
  free(outer);
}
