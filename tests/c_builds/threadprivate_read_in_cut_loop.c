/* A parallel loop that reads a threadprivate variable loses trips, so the others move to other threads: only _Thread_local keeps it whole.
   cc: gcc -fopenmp
*/
#include <stdio.h>
int k;
#pragma omp threadprivate(k)
void f(int *restrict a) {
#pragma omp parallel for schedule(static, 1) num_threads(2)
  for (int i = 0; i < 2; i++)
    a[i] = k + 1;
  a[0] = 7;
}
int main(void) {
  int a[20] = {0};
  k = 3;
  f(a);
  for (int i = 0; i < 20; i++) printf("%d ", a[i]);
  puts("");
  return 0;
}
