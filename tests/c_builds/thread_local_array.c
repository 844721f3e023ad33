/* Each thread overwrites its own array.
   cc: gcc -fopenmp
*/
_Thread_local int t[8];
void f(int *a, int n) {
  for (int i = 0; i < 8; i++) t[i] = 1;
#pragma omp parallel for num_threads(2) schedule(static)
  for (int i = 0; i < 8; i++) t[i] = 2;
  for (int i = 0; i < 8; i++) a[i] = t[i];
}
#include "include/main.h"
