/* Another thread reads a local between the barriers that end its function.
   cc: gcc -fopenmp
*/
#include <omp.h>
int *box;
void owner(void) {
  int buf[4];
  box = buf;
  for (int i = 0; i < 4; i++) buf[i] = 7;
#pragma omp barrier
#pragma omp barrier
}
void reader(int *a) {
#pragma omp barrier
  a[0] = box[0];
#pragma omp barrier
}
void f(int *a, int n) {
#pragma omp parallel num_threads(2)
  { if (omp_get_thread_num()) reader(a); else owner(); }
}
#include "include/main.h"
