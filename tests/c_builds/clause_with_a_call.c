/* A clause has an effect, so its loop stays.
   cc: gcc -fopenmp
*/
int calls;
int threads(void) { calls++; return 2; }
void f(int *restrict a, int n) {
#pragma omp parallel for num_threads(threads())
  for (int i = 0; i < 8; i++) a[i] = 1;
  for (int i = 0; i < 8; i++) a[i] = calls;
}
#include "include/main.h"
