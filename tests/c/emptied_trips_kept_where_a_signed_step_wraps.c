// Each step wraps around, where one signed sum would overflow.
// expect: changed
// flags: --autodetect
#include <stdio.h>
__attribute__((noinline)) int h(int k, int *c) {
  if (k < 0) return 0;
  for (int i = 0; i < 12; i++) {
    c[i] = i;
    k += 100000000u;
  }
  for (int i = 0; i < 12; i++) c[i] = 0;
  if (k < 0) return 1;
  return 2;
}
int main(void) {
  volatile int k = 2000000000;
  int c[12];
  printf("%d\n", h(k, c));
}
