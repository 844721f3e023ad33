/* An address leaves through two pure functions with narrow results.
*/
int printf(const char *, ...);
#include <stdint.h>
__attribute__((pure, noinline)) static uint32_t lo(int *p) {
  uintptr_t v = (uintptr_t)p;
  return v;
}
__attribute__((pure, noinline)) static uint32_t hi(int *p) {
  uintptr_t v = (uintptr_t)p;
  return v >> 32;
}
int main(void) {
  int b[1];
  b[0] = 0;
  int *p = (int *)((uintptr_t)hi(b) << 32 | lo(b));
  b[0] = 7;
  printf("%d\n", *p);
}
