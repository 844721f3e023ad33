/* A task reads a store that comes later in the text.
   cc: gcc -fopenmp
*/
int printf(const char *, ...);
#include <stdatomic.h>
atomic_int go;
int g(int *a) {
  int x[2] = {0, 0}, r = 0;
#pragma omp task default(shared)
  {
    while (!go)
      ;
    r = x[0];
  }
  x[0] = 5;
  go = 1;
#pragma omp taskwait
  return r;
}
int main(void) {
  int r;
#pragma omp parallel num_threads(2)
#pragma omp single
  r = g(0);
  printf("%d\n", r);
}
