/* An address leaves as the result of a pure function. */
#include <stdint.h>
__attribute__((pure)) static uintptr_t align_up(void *p) { uintptr_t x = (uintptr_t)p; return (x + 3) & ~(uintptr_t)3; }
void f(int *a, int n) {
  int buf[4];
  int *p = (int *)align_up(buf);
  for (int i = 0; i < 4; i++) buf[i] = 7;
  a[0] = p[0];
}
#include "include/main.h"
