/* The outer loop is unrolled, and a clause still names its counter.
   cc: gcc -fopenmp
*/
#include <stdio.h>
int a[2][8], last[8];
void f(int n) {
  for (int k = 0; k < 2; k++) {
#pragma omp parallel for shared(k)
    for (int i = 0; i < n; i++) {
      a[k][i] = 1;
      last[i] = k;
    }
  }
}
int main(void) { f(8); printf("%d %d\n", a[0][1], last[1]); }
