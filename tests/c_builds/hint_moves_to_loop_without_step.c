/* The outer loop goes, but its `omp parallel for` stays on the inner loop, which OpenMP does not allow.
   scoptrim runs without -fopenmp here, so its own check passes. The result does not compile with -fopenmp.
cc: gcc
or: gcc -fopenmp
*/
#include <stdio.h>
int A[2][100];
void f(void) {
#pragma omp parallel for
  for (int x = 0; x < 2; x++)
#pragma GCC unroll 2
    for (int y = 1; y < 100;) {
      A[x][y] = 3;
      A[x][y] = A[x][y - 1] + 1;
      y++;
    }
  for (int i = 0; i < 100; i++)
    A[1][i] = 0;
}
int main(void) {
  void (*volatile call)(void) = f;
  call();
  printf("%d\n", A[0][89]);
  return 0;
}
