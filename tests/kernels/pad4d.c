/* Pads a four-dimensional tensor with one zero cell on every side: fill, then copy.
 * Waste: the fill of the interior, which the copy overwrites unread. */
#include "driver.h"

void kernel(int n, int d, int h, int w, const float in[restrict][d][h][w],
            float out[restrict][d + 2][h + 2][w + 2])
{
#pragma scop
  for (int b = 0; b < n + 2; b++)
    for (int c = 0; c < d + 2; c++)
      for (int y = 0; y < h + 2; y++)
        for (int x = 0; x < w + 2; x++)
          out[b][c][y][x] = 0.0f;
  for (int b = 0; b < n; b++)
    for (int c = 0; c < d; c++)
      for (int y = 0; y < h; y++)
        for (int x = 0; x < w; x++)
          out[b + 1][c + 1][y + 1][x + 1] = in[b][c][y][x];
#pragma endscop
}

int main(int argc, char **argv)
{
  int n = start(argc, argv);
  int batch = n / 4, d = n / 4 + 1, h = n + 1, w = n + 3;
  void *in = new_floats((size_t)batch * d * h * w);
  void *out = new_floats((size_t)(batch + 2) * (d + 2) * (h + 2) * (w + 2));
  MEASURE(kernel, batch, d, h, w, in, out);
  return finish();
}
