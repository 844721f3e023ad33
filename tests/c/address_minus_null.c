// An address becomes a number when null is subtracted.
// expect: changed
// flags: --autodetect
#include <stdio.h>
static int f(int n) {
  char *null = 0;
  long address;
  int t[4] = {0};
  address = (char *)t - null;
  t[1] = n;
  return ((int *)address)[1];
}
int main(void) {
  printf("%d\n", f(7));
  return 0;
}
