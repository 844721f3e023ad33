// Data ends the loop, so its bound may be past the end of memory.
// expect: changed
// flags: --autodetect
#include <stdint.h>
#include <stdio.h>
int f(char *dst, const char *src, size_t max) {
  int sum = 0;
  dst[0] = 7;
  for (size_t i = 0; i < max; i++) {
    if (!src[i]) break;
    sum += src[i];
  }
  dst[0] = 1;
  return sum;
}
int main(void) {
  char s[4] = {1, 1, 1, 0};
  printf("%d\n", f(s + 1, s, SIZE_MAX));
}
