// After a jump backwards, the literal gets its first value anew.
// expect: unchanged
// flags: --autodetect
#include <stdio.h>
static int sum(void) {
  int z[1], *q = z, *p, k = 0, x, total = 0;
again:;
  q[0] = 1;
  x = q[0];
  p = (int[1]){0};
  q[0] = 1;
  total += p[0] + x;
  q = p;
  if (++k < 3)
    goto again;
  return total;
}
int main(void) {
  printf("%d\n", sum());
  return 0;
}
