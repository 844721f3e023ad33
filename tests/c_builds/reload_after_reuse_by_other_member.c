/* The new text loads `old->x` again after another record of the same type, at another offset, has reused the memory.
*/
#include <stdio.h>
#include <stdlib.h>

struct pair { int x, y; };

void g(int *restrict out, int *arena) {
  struct pair *old = (struct pair *)(arena + 1), *new = (struct pair *)arena;
  int k = old->x + 1;
  new->y = 0;
  for (int i = 0; i < k; i++)
    out[i] = 1;
  for (int i = 0; i < k - 1; i++)
    out[i] = 2;
}

int main(void) {
  int out[4] = {0}, *arena = malloc(3 * sizeof *arena);
  arena[1] = 3;
  g(out, arena);
  printf("%d %d %d %d\n", out[0], out[1], out[2], out[3]);
  free(arena);
  return 0;
}
