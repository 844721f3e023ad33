// The rows go backwards, by a stride that wraps around.
// expect: changed
// flags: --autodetect
#include <stdio.h>

static int flip(int *restrict a, size_t first, size_t stride, size_t h, size_t w) {
  for (size_t y = 0; y < h; y++)
    for (size_t x = 0; x < w; x++)
      a[first + y * stride + x] = 1;
  int corner = a[0];
  for (size_t y = 0; y < h; y++)
    for (size_t x = 0; x < w; x++)
      a[first + y * stride + x] = 2;
  return corner;
}

int main(void) {
  int a[12] = {0};
  printf("%d\n", flip(a, 8, (size_t)-4, 3, 4));
  return 0;
}
