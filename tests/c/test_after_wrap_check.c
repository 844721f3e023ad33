// The run-time test may not read a variable that a wrap has reset.
// expect: changed
// flags: --autodetect
#include <stdio.h>

static void fill(int *restrict out, unsigned n) {
  int skip = 0;
  if (n - 1 > n) {
    n = 4;
    skip = 1;
  }
  for (int i = 0; i < 8; i++)
    out[i] = 1;
  if (!skip)
    for (unsigned i = 0; i < n; i++)
      out[i] = 2;
}

int main(void) {
  int out[8] = {0};
  fill(out, 0);
  for (int i = 0; i < 8; i++)
    printf("%d ", out[i]);
  puts("");
  return 0;
}
