/* The counter of a parallel loop is a copy.
   cc: gcc -fopenmp
*/
void f(int *a, int n) {
  int x[4], y[4], *p = x;
#pragma omp parallel for num_threads(2)
  for (p = y; p < y + 4; p++) *p = 2;
  x[0] = 3;
  a[0] = *p;
  a[1] = y[1];
}
#include "include/main.h"
