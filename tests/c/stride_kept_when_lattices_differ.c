// Two loops of one stride and different starts never meet.
// expect: unchanged
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
#pragma scop
  for (int i = n; i < 3 * n; i += 2)
    a[i] = 77;
  for (int i = n + 1; i < 3 * n; i += 2)
    a[i] = b[i];
#pragma endscop
}

int main(void) { return run_vectors(kernel); }
