/* The new loop counts down from `m < 3999 ? m : 3999` to 5. OpenMP computes its number of trips in `int`, which overflows
   for a very negative `m`, so a loop that should be empty runs. The input prints 1; the result crashes.
   The same happens without --exact, and with a `short` counter and SHRT_MIN.
   cc: gcc -fopenmp
*/
#include <limits.h>
#include <stdio.h>
int a[4000];
void f(int m) {
#pragma omp parallel for num_threads(2)
  for (int i = 3999; i >= 5; i--)
    a[i] = i;
  for (int i = 5; i < 4000; i++)
    if (i > m)
      a[i] = 1;
}
int main(void) {
  void (*volatile call)(int) = f;
  call(INT_MIN);
  printf("%d\n", a[5]);
  return 0;
}
