/* pad4d.c with every removable store taken out. */
#include "driver.h"

void kernel(int n, int d, int h, int w, const float in[restrict][d][h][w],
            float out[restrict][d + 2][h + 2][w + 2])
{
#pragma scop
  for (int c = 0; c < d + 2; c++)
    for (int y = 0; y < h + 2; y++)
      for (int x = 0; x < w + 2; x++)
        out[0][c][y][x] = 0.0f;
  for (int b = 1; b < n + 1; b++) {
    for (int y = 0; y < h + 2; y++)
      for (int x = 0; x < w + 2; x++)
        out[b][0][y][x] = 0.0f;
    for (int c = 1; c < d + 1; c++) {
      for (int x = 0; x < w + 2; x++)
        out[b][c][0][x] = 0.0f;
      for (int y = 1; y < h + 1; y++) {
        out[b][c][y][0] = 0.0f;
        out[b][c][y][w + 1] = 0.0f;
      }
      for (int x = 0; x < w + 2; x++)
        out[b][c][h + 1][x] = 0.0f;
    }
    for (int y = 0; y < h + 2; y++)
      for (int x = 0; x < w + 2; x++)
        out[b][d + 1][y][x] = 0.0f;
  }
  for (int c = 0; c < d + 2; c++)
    for (int y = 0; y < h + 2; y++)
      for (int x = 0; x < w + 2; x++)
        out[n + 1][c][y][x] = 0.0f;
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
