// Rows of the loop would each have a `count` of their own.
// expect: unchanged
// flags: --autodetect
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  for (int e = 0; e < n * n; e++) {
    static int count;
    a[e] = 77;
    b[e] = count++;
  }
  for (int i = 0; i < n; i++)
    for (int j = 1; j < n; j++)
      a[i * n + j] = 1;
}

int main(void) { return run_vectors(kernel); }
