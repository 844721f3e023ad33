/* A region of sibling loops under `omp fuse` is modelled in source order, though the pragma interleaves them.
   cc: clang-22 -fopenmp -fopenmp-version=60
*/
#include <stdio.h>
void f(int *a) {
#pragma omp fuse
  {
#pragma scop
    for (int i = 0; i < 4; i++) a[i] = 1;
    for (int i = 0; i < 4; i++) a[3 - i] = 2;
#pragma endscop
  }
}
int main(void) {
  int a[4];
  f(a);
  printf("%d %d %d %d\n", a[0], a[1], a[2], a[3]);
  return 0;
}
