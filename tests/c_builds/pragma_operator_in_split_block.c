/* The loop is split, and the edited copy of its block loses the `_Pragma` between two statements: `sum` is 78, not 90.
   cc: gcc -fopenmp
*/
#include <stdio.h>
int b[30], c[30], sum;
void f(void) {
  for (int i = 0; i < 30; i++) {
    int t = i > 5 ? b[i] : 0;
    c[i] += t;
    _Pragma("omp parallel num_threads(3) reduction(+ : sum)")
    sum++;
  }
}
int main(void) { f(); printf("%d\n", sum); }
