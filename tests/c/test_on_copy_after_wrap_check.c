// A copy of a size is one only if nothing has wrapped around.
// expect: changed
// flags: --autodetect
#include <stdio.h>

static void fill(int *restrict out, unsigned u) {
  unsigned c = 5;
  long k = u;
  if (u - 1 < u)
    c = u;
  u = 0;
  for (int i = 0; i < 8; i++)
    out[i] = 1;
  for (long i = 0; i < k; i++)
    out[i] = 2;
  if (c > 99)
    out[0] = c + u;
}

int main(void) {
  int out[8] = {0};
  fill(out, 0);
  for (int i = 0; i < 8; i++)
    printf("%d ", out[i]);
  puts("");
  return 0;
}
