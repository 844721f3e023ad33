/* Another thread changes a bound between two barriers.
   cc: gcc -fopenmp
*/
#include <omp.h>
int len;
void g(int *restrict a) {
  int t[8];
  for (int i = 0; i < 8; i++) t[i] = 0;
  for (int i = 0; i < len; i++) t[i] = 1;
#pragma omp barrier
#pragma omp barrier
  ;
  for (int i = 0; i < len; i++) t[i] = 2;
  for (int i = 0; i < 8; i++) a[i] = t[i];
}
void h(void) {
#pragma omp barrier
  len = 2;
#pragma omp barrier
}
void f(int *a, int n) { len = 6;
#pragma omp parallel num_threads(2)
  { if (omp_get_thread_num()) h(); else g(a); }
}
#include "include/main.h"
