/* The loop is split, and each copy of the `if` loses the pragma before its arm: `sum` is 26, not 78.
   The same happens where the test depends on data and the `if` has an edited arm.
   cc: gcc -fopenmp
*/
#include <stdio.h>
int b[30], c[30], sum;
void f(void) {
  for (int i = 0; i < 30; i++) {
    int t = i > 5 ? b[i] : 0;
    c[i] += t;
    if (i > 3)
#pragma omp parallel num_threads(3) reduction(+ : sum)
      sum++;
  }
}
int main(void) { f(); printf("%d\n", sum); }
