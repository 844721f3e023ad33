// A check for overflow changes the length before the loops.
// expect: changed
// flags: --autodetect
#include <stdio.h>
static void fill(int *restrict out, size_t len) {
  int ok = 1;
  if (len + 16 < len) { len = 4; ok = 0; }
  for (int i = 0; i < 8; i++) out[i] = 1;
  if (ok) for (size_t i = 0; i < len; i++) out[i] = 2;
}
int main(void) { int o[8] = {0}; fill(o, -1); printf("%d\n", o[0]); return 0; }
