// Row 4 is row 0 if the stride is 2^62, and the last row that `size_t` can count is row -1.
// expect: changed
// flags: --autodetect
// has: scoptrim: the original
#include <stdio.h>

__attribute__((weak)) int by_stride(int *restrict a, size_t stride) {
  for (size_t y = 0; y <= 4; y += 4)
    for (size_t x = 0; x < 2; x++)
      a[y * stride + x] = (int)y;
  int corner = a[0];
  for (size_t x = 0; x < 2; x++)
    a[4 * stride + x] = 9;
  return corner;
}

__attribute__((weak)) int by_row(int *restrict a, size_t row, size_t n) {
  int sum = 0;
  for (size_t y = row; y == row && y > 0; y--)
    for (size_t x = 0; x < n; x++)
      a[y * n + x] = 1;
  for (size_t x = 0; x < n; x++)
    sum += a[x];
  for (size_t x = 0; x < n; x++)
    a[row * n + x] = 2;
  return sum;
}

int main(void) {
  int a[12] = {0};
  printf("%d\n", by_stride(a, (size_t)1 << 62));
  printf("%d\n", by_row(a, (size_t)1 << 62, 4));
  return 0;
}
