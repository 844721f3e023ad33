/* mirrored_triangles.c with every removable store taken out. */
#include "driver.h"

void kernel(int n, int m, const float x[restrict][m], float gram[restrict][n + 1])
{
#pragma scop
  for (int i = 0; i < n; i++)
    for (int j = i; j < n; j++) {
      gram[i][j] = 0.0f;
      for (int k = 0; k < m; k++)
        gram[i][j] += x[i][k] * x[j][k];
    }
  for (int i = 0; i < n; i++)
    for (int j = 0; j < i; j++)
      gram[i][j] = gram[j][i];
#pragma endscop
}

int main(int argc, char **argv)
{
  int n = start(argc, argv);
  int m = n / 2 + 3;
  void *x = new_floats((size_t)n * m);
  void *gram = new_floats((size_t)n * (n + 1));
  MEASURE(kernel, n, m, x, gram);
  return finish();
}
