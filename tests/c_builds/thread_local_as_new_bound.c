/* A new bound inside a parallel loop is spelt with a thread-local, whose value is another in the other threads.
   cc: gcc -fopenmp
*/
#include <stdio.h>
_Thread_local int k = 9;
void f(int *restrict a) {
#pragma omp parallel for schedule(static, 1) num_threads(2)
  for (int i = 0; i < 2; i++)
    for (int j = 0; j < 10; j++)
      a[10 * i + j] = 1;
  for (int i = 0; i < 2; i++)
    for (int j = 0; j < k; j++)
      a[10 * i + j] = 2;
}
int main(void) {
  int a[20] = {0};
  k = 3;
  f(a);
  for (int i = 0; i < 20; i++) printf("%d ", a[i]);
  puts("");
  return 0;
}
