/* strided_consumer.c with every removable store taken out. */
#include "driver.h"

void kernel(int n, int m, const float in[restrict][2 * m + 1], float out[restrict][m])
{
  float (*blurred)[2 * m] = malloc((2 * n + 1) * sizeof *blurred);
  if (!blurred)
    abort();
#pragma scop
  for (int i = 0; i < 2 * n; i += 2)
    for (int j = 0; j < 2 * m; j += 2)
      blurred[i][j] = 0.25f * (in[i][j] + in[i][j + 1] + in[i + 1][j] + in[i + 1][j + 1]);
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m; j++)
      out[i][j] = blurred[2 * i][2 * j];
#pragma endscop
  free(blurred);
}

int main(int argc, char **argv)
{
  int n = start(argc, argv);
  int m = n + 3;
  void *in = new_floats((size_t)(2 * n + 1) * (2 * m + 1));
  void *out = new_floats((size_t)n * m);
  MEASURE(kernel, n, m, in, out);
  return finish();
}
