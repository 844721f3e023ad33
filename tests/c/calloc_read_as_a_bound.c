// A bound reads the zeros of `calloc`.
// expect: unchanged
#pragma GCC diagnostic ignored "-Wunknown-pragmas"
#include <stdio.h>
#include <stdlib.h>
struct list { long pad[2]; int len, value; };
void f(int n, int *c) {
#pragma scop
  struct list *s = calloc(1, sizeof *s);
  s->value = n;
  for (int i = 0; i <= (s->len & 3); i++) c[i] = s->value;
#pragma endscop
  free(s);
}
int main(void) {
  int c[4] = {0};
  volatile struct list *dirty = malloc(sizeof *dirty);
  dirty->len = 2;
  free((void *)dirty);
  f(7, c);
  printf("%d %d %d %d\n", c[0], c[1], c[2], c[3]);
}
