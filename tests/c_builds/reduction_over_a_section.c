/* The stores of a reduction are added to the old values.
   cc: gcc -fopenmp
*/
void f(int *restrict a, int n) {
  a[9] = 0; a[9] = 1;
  for (int i = 0; i < 8; i++) a[i] = 5;
#pragma omp parallel for num_threads(2) reduction(+ : a[0 : 8])
  for (int i = 0; i < 8; i++) a[i] = i;
}
#include "include/main.h"
