/* The parts of a loop would be dealt to other threads.
   cc: gcc -fopenmp
*/
#include <omp.h>
void f(int *a, int n) {
  int t[8];
#pragma omp parallel for num_threads(2) schedule(static)
  for (int i = 0; i < 8; i++) { t[i] = i; a[i] = omp_get_thread_num(); }
  for (int i = 0; i < 4; i++) a[i + 8] = t[i];
}
#include "include/main.h"
