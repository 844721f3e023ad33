/* Each part of the loop would start from the first value again.
   cc: gcc -fopenmp
*/
void f(int *restrict a, int n) {
  int k = 0;
#pragma omp parallel for num_threads(1) firstprivate(k)
  for (int i = 0; i < 8; i++) { a[i + 8] = 1; k += 3; a[i] = k; }
  for (int i = 0; i < 4; i++) a[i + 8] = 2;
}
#include "include/main.h"
