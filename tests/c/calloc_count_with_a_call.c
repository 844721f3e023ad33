// A checked `malloc` would make the call twice.
// expect: changed
// flags: --autodetect
#include <stdio.h>
#include <stdlib.h>
static int calls;
static int next(void) { return ++calls; }
static int last(int count) {
  long n = count;
  int *t = calloc(__builtin_expect(n, next()), sizeof *t);
  if (!t)
    return -1;
  for (long i = 0; i < n; i++)
    t[i] = (int)i;
  int r = n > 0 ? t[n - 1] : 0;
  free(t);
  return r;
}
int main(void) {
  int r = last(4);
  printf("%d %d\n", r, calls);
  return 0;
}
