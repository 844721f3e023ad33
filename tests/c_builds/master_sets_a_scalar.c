/* Only one thread overwrites the scalar.
   cc: gcc -fopenmp
*/
#include <omp.h>
void g(int *a) {
  int k;
#pragma scop
  k = a[4];
  a[9] = 0; a[9] = 1;
#pragma endscop
#pragma omp master
  k = 2;
  a[0] = k;
}
void f(int *a, int n) {
#pragma omp parallel num_threads(2)
  g(a + 10 * omp_get_thread_num());
}
#include "include/main.h"
