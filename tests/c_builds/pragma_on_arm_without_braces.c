/* The new bounds decide the test, and the arm that stays loses its pragma: `sum` is 25, not 75.
   cc: gcc -fopenmp
*/
#include <stdio.h>
int c[30], sum;
void f(void) {
  for (int i = 0; i < 30; i++)
    if (i < 5)
      c[i] += 0;
    else
#pragma omp parallel num_threads(3) reduction(+ : sum)
      sum++;
}
int main(void) { f(); printf("%d\n", sum); }
