/* A load in the clause of a hint is no read, so the store that it sees goes.
   cc: gcc -fopenmp
*/
#include <stdio.h>
int seen[4];
void f(int *restrict chunk) {
  *chunk = 3;
#pragma omp parallel for schedule(dynamic, *chunk)
  for (int i = 0; i < 4; i++)
    seen[i] = i;
  *chunk = 1;
}
int main(void) { int t = -1; f(&t); printf("%d %d\n", t, seen[3]); }
