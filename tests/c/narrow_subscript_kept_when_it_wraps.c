// The cast sends the second store 256 elements below the first.
// expect: unchanged
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
#pragma scop
  for (int i = 256; i < 264; i++)
    a[i] = 77;
  for (int i = 256; i < 264; i++)
    a[(unsigned char)i] = b[i] + n;
#pragma endscop
}

int main(void) { return run_vectors(kernel); }
