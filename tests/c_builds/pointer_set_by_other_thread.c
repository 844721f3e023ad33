/* One thread sets the pointer that another reads through.
   cc: gcc -fopenmp
*/
int printf(const char *, ...);
#include <omp.h>
_Atomic int go;
int main(void) {
  int b[2], c[2] = {1, 1}, r = 0;
  int *p = c;
  b[0] = 0;
  b[0] = 5;
#pragma omp parallel num_threads(2)
  {
    if (omp_get_thread_num() == 0) {
      while (!go)
        ;
      r = *p;
    } else {
      p = b;
      go = 1;
    }
  }
  printf("%d\n", r);
}
