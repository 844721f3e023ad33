/* save_restore.c with every removable store taken out. */
#include "driver.h"

void kernel(int n, int m, float u[restrict][m], float flux[restrict][m])
{
  float (*saved)[m] = malloc((n + 1) * sizeof *saved);
  if (!saved)
    abort();
#pragma scop
  for (int i = 0; i < n / 4; i++)
    for (int j = 0; j < m; j++)
      saved[i][j] = u[i][j];
  for (int i = 0; i < n / 4; i++)
    for (int j = 0; j < m; j++)
      u[i][j] += 0.125f;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < m - 1; j++)
      flux[i][j] = u[i][j + 1] * u[i][j];
  for (int i = 0; i < n / 4; i++)
    for (int j = 0; j < m; j++)
      u[i][j] = saved[i][j];
#pragma endscop
  free(saved);
}

int main(int argc, char **argv)
{
  int n = start(argc, argv);
  int m = n + 3;
  void *u = new_floats((size_t)n * m);
  void *flux = new_floats((size_t)n * m);
  MEASURE(kernel, n, m, u, flux);
  return finish();
}
