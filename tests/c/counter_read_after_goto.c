// A `goto` out of the region takes the counter along.
// expect: changed
// flags: --autodetect
#include <stdio.h>
int f(const int *b, int *restrict c) {
  int i = -1;
  while (*b >= 0) {
    for (i = 0; i < 4; i++) {
      c[i] = 1;
      if (i == 0) c[i] = 2;
      if (b[i] == 0) goto found;
    }
    b += 4;
  }
  return -2;
found:
  return i;
}
int main(void) {
  int b[5] = {0, 1, 1, 1, -1}, c[4];
  printf("%d\n", f(b, c));
}
