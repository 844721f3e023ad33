#include <stdio.h>

static void pad(int n, const float in[restrict n][n], float out[restrict n + 2 * BORDER][n + 2 * BORDER])
{
#pragma scop
  for (int i = 0; i < n + 2 * BORDER; i++)
    for (int j = 0; j < n + 2 * BORDER; j++)
      out[i][j] = 0;
  for (int i = 0; i < n; i++)
    for (int j = 0; j < n; j++)
      out[i + BORDER][j + BORDER] = in[i][j];
#pragma endscop
}

int main(void)
{
  enum { SIDE = 2 + 2 * BORDER };
  const float in[2][2] = { { 1, 2 }, { 3, 4 } };
  float out[SIDE][SIDE];
  pad(2, in, out);
  for (int i = 0; i < SIDE * SIDE; i++)
    printf("%g%c", out[i / SIDE][i % SIDE], (i + 1) % SIDE ? ' ' : '\n');
  return 0;
}
