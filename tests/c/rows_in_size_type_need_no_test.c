// Whole rows, one after the other, would leave the array before their subscript wraps.
// expect: changed
// flags: --autodetect
// lacks: scoptrim: the original
// lacks: = 1;
#include <stdio.h>

static void fill(int *a, size_t h, size_t w) {
  for (size_t y = 0; y < h; y++)
    for (size_t x = 0; x < w; x++)
      a[y * w + x] = 1;
  for (size_t y = 0; y < h; y++)
    for (size_t x = 0; x < w; x++)
      a[y * w + x] = (int)x;
}

int main(void) {
  int a[12];
  fill(a, 3, 4);
  printf("%d\n", a[11]);
  return 0;
}
