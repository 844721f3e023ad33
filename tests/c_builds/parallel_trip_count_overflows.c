/* The new loop starts at `m > -4000 ? m : -4000`. OpenMP computes its number of trips, -2 - m, in `int`, which overflows
   for a large `m`, so a loop that should be empty runs. The input prints 1; the result crashes. The same happens without --exact.
   cc: gcc -fopenmp
*/
#include <limits.h>
#include <stdio.h>
int a[4000];
void f(int m, int *p) {
#pragma omp parallel for num_threads(2)
  for (int i = -4000; i < -2; i++)
    p[i] = i;
  for (int i = -4000; i < -2; i++)
    if (i < m)
      p[i] = 1;
}
int main(void) {
  void (*volatile call)(int, int *) = f;
  call(INT_MAX, a + 4000);
  printf("%d\n", a[5]);
  return 0;
}
