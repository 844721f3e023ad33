/* Without its pragma, a trip would write the shared array.
   cc: gcc -fopenmp
*/
void f(int *restrict a, int n) {
  int t[2] = {5, 5};
#pragma omp parallel for num_threads(2) private(t)
  for (int i = 0; i < 8; i++) { t[0] = i; a[i] = t[0]; }
  for (int i = 1; i < 8; i++) a[i] = 2;
  a[9] = t[0];
}
#include "include/main.h"
