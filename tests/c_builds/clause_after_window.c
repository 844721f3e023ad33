/* A use in a pragma does not grow the window, whose braces then end the scope of `t`.
   cc: gcc -fopenmp
*/
#include <stdio.h>
void f(int n, int *a, int *b) {
  for (int i = 0; i < n; i++) a[i] = 0;
  int t = 2;
  a[20] = 0;
  for (int i = 0; i < n - 1; i++) a[i] = b[i];
  a[20] = 1;
#pragma omp parallel num_threads(t)
  {
#pragma omp atomic
    a[0]++;
  }
}
int a[30], b[30];
int main(void) { f(5, a, b); printf("%d\n", a[0]); }
