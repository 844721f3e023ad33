/* conv_crop.c with every removable store taken out. */
#include "driver.h"

void kernel(int n, int m, const float in[restrict][m + 6], const float weight[restrict][3],
            float out[restrict][m])
{
  float (*full)[m + 4] = malloc((2 * n + 1) * sizeof *full);
  if (!full)
    abort();
#pragma scop
  for (int i = n / 2; i < n / 2 + n; i++)
    for (int j = 2; j < m + 2; j++) {
      full[i][j] = 0.0f;
      for (int p = 0; p < 3; p++)
        for (int q = 0; q < 3; q++)
          full[i][j] += in[i + p][j + q] * weight[p][q];
    }
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      out[i][j] = full[i + n / 2][j + 2];
#pragma endscop
  free(full);
}

int main(int argc, char **argv)
{
  int n = start(argc, argv);
  int m = n + 3;
  void *in = new_floats((size_t)(2 * n + 2) * (m + 6));
  void *weight = new_floats(9);
  void *out = new_floats((size_t)n * m);
  MEASURE(kernel, n, m, in, weight, out);
  return finish();
}
