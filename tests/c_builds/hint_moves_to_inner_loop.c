/* The outer loop is cut to one trip and goes, but its `omp simd` stays and now stands on the inner loop,
   whose trips depend on each other. The input prints 89; the result prints 1.
cc: gcc -O2 -fopenmp-simd
*/
#include <stdio.h>
#define FOR(i, a, n) for (int i = a; i < n; i++)
int A[2][100], back[100];
void f(void) {
#pragma omp simd
  FOR(x, 0, 2)
#pragma GCC unroll 2
    FOR(y, 1, 100)
      A[x][y] = A[x][back[y]] + 1;
  for (int i = 90; i < 100; i++)
    A[0][i] = 0;
  for (int i = 0; i < 100; i++)
    A[1][i] = 0;
}
int main(void) {
  void (*volatile call)(void) = f;
  for (int i = 1; i < 100; i++)
    back[i] = i - 1;
  call();
  printf("%d\n", A[0][89]);
  return 0;
}
