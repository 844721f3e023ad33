// A `switch` whose stores are dead still jumps.
// expect: changed
// flags: --autodetect
#include <stdio.h>
__attribute__((weak)) void f(int mode, int *c) {
  switch (mode) {
  case 0: c[1] = 1; goto out;
  case 1: c[1] = 2;
  }
  c[0] = 1;
out:
  c[1] = 3;
}
int main(void) {
  int c[2] = {0};
  f(0, c);
  printf("%d %d\n", c[0], c[1]);
}
