// The loop stores the address of its counter.
// expect: changed
// flags: --autodetect
#include <stdio.h>
int g, *refs[4];
void f(float *restrict c) {
  for (g = 0; g < 4; g++) {
    refs[g] = &g;
    c[g] = 1;
    if (g == 0) c[g] = 2;
  }
}
int main(void) {
  float c[4];
  f(c);
  printf("%d\n", refs[0] == &g);
}
