// A variable that is only set gets a use, which must not read a volatile one.
// expect: changed
// flags: --autodetect
// has: (void)sizeof flag;
#include <stdio.h>
void f(int *c) {
  for (int i = 0; i < 8; i++) {
    volatile int flag;
    flag = i;
    c[i] = sizeof flag;
    if (i < 4) c[i] = 2;
  }
}
int main(void) {
  int c[8];
  f(c);
  printf("%d %d\n", c[0], c[7]);
}
