/* Each part of a split loop evaluates the clause again, after an earlier part has changed its variable.
   cc: gcc -fopenmp
*/
#include <stdio.h>
int a[40];
void f(void) {
  int m = 2;
#pragma omp parallel for num_threads(m)
  for (int i = 0; i < 12; i++) {
    a[i] = 1;
    a[i + 20] = 2;
    if (i == 0) m = -5;
  }
  for (int i = 2; i < 9; i++) a[i] = 3;
}
int main(void) { f(); printf("%d\n", a[0]); }
