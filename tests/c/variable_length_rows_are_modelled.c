// Pointers to rows of run-time length are two-dimensional arrays.
// expect: changed
#include "case.h"

void kernel(int m, int (*restrict out)[m], int in[restrict m][m])
{
#pragma scop
  for (int i = 0; i < m; i++)
    for (int j = 0; j < m; j++)
      out[i][j] = 77;
  for (int i = 0; i < m; i++)
    for (int j = 0; j <= i; j++)
      out[i][j] = in[j][i];
#pragma endscop
}

int main(void)
{
  FOR_SIZES(n) {
    int m = n + 1, out[m][m], in[m][m];
    for (int i = 0; i < m; i++) {
      fill_ints(out[i], m);
      fill_ints(in[i], m);
    }
    kernel(m, out, in);
    show(out, sizeof out);
  }
}
