// Iterators of narrow and wide types run as they would if declared int.
// expect: changed
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
#pragma scop
  for (unsigned char i = 0; i < 255; i++)
    a[i] = 77;
  for (short i = 250; i > 5; i--)
    a[i] = b[i];
  for (long i = 0; i < n; i++)
    a[i] = 5;
#pragma endscop
}

int main(void) { return run_vectors(kernel); }
