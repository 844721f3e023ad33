/* The null test of a temporary has a label whose address is taken. */
#include <stdio.h>
#include <stdlib.h>
static int f(int *has) {
  void *where = &&fail;
  *has = where != NULL;
  int *t = malloc(8);
  if (!t) {
  fail:
    return 1;
  }
  t[0] = 1;
  free(t);
  return 0;
}
int main(void) {
  int has;
  printf("%d\n", f(&has));
  return 0;
}
