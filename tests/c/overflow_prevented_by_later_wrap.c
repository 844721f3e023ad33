// A wrap at the end of one trip prevents the overflow in the next.
// expect: changed
// flags: --autodetect
#include <stdio.h>

static int scan(int *restrict out, int n) {
  int k = 0, seen = 0;
  out[0] = 7;
  for (int i = 0; i < 2 * n; i++) {
    k += 1 << 23;
    if (k < 0)
      out[1] = 1;
    if ((unsigned char)(i + 2) == 0) {
      k = 0;
      seen = out[0];
    }
  }
  out[0] = 9;
  return seen;
}

int main(void) {
  int out[2] = {0};
  printf("%d\n", scan(out, 130));
  return 0;
}
