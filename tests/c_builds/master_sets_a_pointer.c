/* Only one thread moves the pointer.
   cc: gcc -fopenmp
*/
#include <omp.h>
void g(int *a) {
  int own[1], other[1] = {1}, *p = own;
#pragma omp master
  p = other;
  own[0] = 77;
  a[0] = *p;
}
void f(int *a, int n) {
#pragma omp parallel num_threads(2)
  g(a + 10 * omp_get_thread_num());
}
#include "include/main.h"
