// The body of a `switch` is one macro call.
// expect: changed
// flags: --autodetect
#include <stdio.h>
#define ARMS(x) { case 0: x[0] = 1; x[0] = 2; break; default: x[1] = 3; }
void f(int mode, int *c) {
  switch (mode) ARMS(c)
}
int main(void) {
  int c[2] = {0};
  f(0, c);
  printf("%d %d\n", c[0], c[1]);
}
