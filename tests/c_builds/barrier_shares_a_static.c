/* Another thread reads a static after a barrier.
   cc: gcc -fopenmp
*/
#include <omp.h>
void g(int *a, int id) {
  static int box;
#pragma omp single
  box = 0;
  if (id == 0) box = 7;
#pragma omp barrier
  ;
  if (id == 1) a[0] = box;
}
void f(int *a, int n) {
#pragma omp parallel num_threads(2)
  g(a, omp_get_thread_num());
}
#include "include/main.h"
