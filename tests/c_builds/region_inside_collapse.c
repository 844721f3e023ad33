/* A region between collapsed loops splits the inner one.
   cc: gcc -fopenmp
*/
#include <stdio.h>
int a[3][4];
void f(void) {
#pragma omp parallel for collapse(2)
  for (int i = 0; i < 3; i++) {
#pragma scop
    for (int j = 0; j < 4; j++) {
      a[i][j] = 2;
      if (j < 2) a[i][j] = 1;
    }
#pragma endscop
  }
}
int main(void) { f(); printf("%d\n", a[1][1]); }
