/* Inside the loop, a private variable has no value for a new bound.
   cc: gcc -O2 -fopenmp
*/
#include <stdio.h>
int g[8][8];
void f(int n, int m) {
#pragma omp parallel for private(m)
  for (int i = 0; i < n; i++)
    for (int j = 0; j < 8; j++)
      g[i][j] = 1;
  for (int i = 0; i < n; i++)
    for (int j = m; j < 8; j++)
      g[i][j] = 2;
}
int main(void) {
  f(2, 3);
  for (int i = 0; i < 16; i++)
    printf("%d ", g[i / 8][i % 8]);
  puts("");
}
