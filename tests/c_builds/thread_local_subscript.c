/* A thread-local integer that a parallel loop reads is taken for the same parameter as in the thread that starts the loop.
   cc: gcc -fopenmp
*/
#include <stdio.h>
_Thread_local int k;
void f(int *restrict a) {
  a[10 + k] = 2;
#pragma omp parallel for schedule(static, 1) num_threads(2)
  for (int i = 0; i < 2; i++)
    a[10 * i + k] = 1;
}
int main(void) {
  int a[20] = {0};
  k = 3;
  f(a);
  for (int i = 0; i < 20; i++) printf("%d ", a[i]);
  puts("");
  return 0;
}
