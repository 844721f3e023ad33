/* OpenMP converts a new bound to the type of its counter, so a negative one becomes huge.
   cc: gcc -fopenmp
*/
#include <stdio.h>
void f(int m, int *a) {
#pragma omp simd
  for (unsigned i = 0; i < 9; i++)
    a[i] = 0;
  for (int j = m; j < 9; j++)
    a[j] = 1;
}
int a[40];
int main(void) { f(-1, a + 4); printf("%d\n", a[4]); }
