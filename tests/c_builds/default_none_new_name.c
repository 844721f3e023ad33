/* New text names `n`, which `default(none)` around the region does not list.
   cc: gcc -fopenmp
*/
#include <stdio.h>
int a[16];
void f(int n, int *a) {
  int v[n + 1];
#pragma omp parallel default(none) shared(a, v) num_threads(1)
  {
#pragma scop
    int z = sizeof v / 4;
    for (int i = 0; i < z; i++) a[i] = 2;
    for (int i = 0; i < z - 1; i++) a[i] = 1;
#pragma endscop
  }
}
int main(void) { f(4, a); printf("%d\n", a[4]); }
