// The step is 1 only in the first trip.
// expect: unchanged
// flags: --autodetect
#include <stdio.h>
__attribute__((weak)) void f(int *c) {
  int k = 1;
  for (int j = 0; j < 12; j++) c[j] = 1;
  for (int i = 0; i < 12; i += k) { c[i] = 2; k++; }
}
int main(void) {
  int c[12] = {0};
  f(c);
  for (int i = 0; i < 12; i++) printf("%d", c[i]);
  puts("");
}
