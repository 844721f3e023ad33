/* A call runs a variant, and not the formula.
   cc: gcc -fopenmp
*/
static int half(int n) { return n / 2; }
#pragma omp declare variant(half) match(implementation = {vendor(gnu)})
static int count(int n) { return n; }
void f(int *a, int n) {
  for (int i = 0; i < n; i++) a[i] = 1;
  for (int i = 0; i < count(n); i++) a[i] = 2;
}
#include "include/main.h"
