// An address leaves as the `double` that a pure function returns.
// expect: changed
// flags: --autodetect
#include <stdint.h>
#include <stdio.h>
static __attribute__((pure, noinline)) double handle(const int *p) {
  double d = (double)(uintptr_t)p;
  return d;
}
static int get(int n) {
  int t[4] = {0};
  double h = handle(t);
  int *q = (int *)(uintptr_t)h;
  t[0] = n;
  return *q;
}
int main(void) {
  printf("%d\n", get(5));
  return 0;
}
