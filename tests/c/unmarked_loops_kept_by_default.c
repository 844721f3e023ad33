// Loops outside any marked region are not touched.
// expect: unchanged
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  for (int i = 0; i < n; i++)
    a[i] = 77;
  for (int i = 0; i < n; i++)
    a[i] = b[i];
}

int main(void) { return run_vectors(kernel); }
