/* masked_lanes.c with every removable store taken out. */
#include "driver.h"

void kernel(int n, const float *restrict in, const float *restrict weight, float *restrict out)
{
#pragma scop
  for (int v = 0; v < n; v++)
    for (int l = 0; l < 6; l++)
      out[v * 16 + l] = in[v * 16 + l] / (2.0f + weight[l] * in[v * 16 + l]);
  for (int v = 0; v < n; v++)
    for (int l = 6; l < 16; l++)
      out[v * 16 + l] = 0.0f;
#pragma endscop
}

int main(int argc, char **argv)
{
  int n = start(argc, argv);
  float *in = new_floats((size_t)n * 16);
  float *weight = new_floats(16);
  float *out = new_floats((size_t)n * 16);
  MEASURE(kernel, n, in, weight, out);
  return finish();
}
