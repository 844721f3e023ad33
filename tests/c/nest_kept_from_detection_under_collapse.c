// The call keeps the outer loop out of a region, and the pragma needs the inner one in its place.
// expect: unchanged
// flags: --autodetect
#include "case.h"

void kernel(int n, int a[][SIDE], int b[][SIDE])
{
  (void)b;
#pragma omp parallel for collapse(2)
  for (int i = 0; i < next_size(n) / 2; i++) {
    for (int j = 0; j < n; j++) {
      a[i][j] = 0;
      if (j > 0)
        a[i][j] = j;
    }
  }
}

int main(void) { return run_matrices(kernel); }
