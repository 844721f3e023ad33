/* A later load of `*m` that never runs lets the new text load it again after a store of another type has reused the memory.
*/
#include <stdio.h>
#include <stdlib.h>

void f(int *restrict out, int *m, float *q, int c) {
  int k = *m + 1;
  if (!c)
    *q = 0;
  for (int i = 0; i < k; i++)
    out[i] = 1;
  for (int i = 0; i < k - 1; i++)
    out[i] = 2;
  for (int j = 0; j < c; j++)
    out[8 + *m] = 3;
}

int main(void) {
  int out[16] = {0};
  void *p = malloc(sizeof(int) + sizeof(float));
  *(int *)p = 3;
  f(out, p, p, 0);
  printf("%d %d %d %d\n", out[0], out[1], out[2], out[3]);
  free(p);
  return 0;
}
