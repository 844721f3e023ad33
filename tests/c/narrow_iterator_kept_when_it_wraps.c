// The iterator passes from 255 to 0 and never reaches the filled elements.
// expect: unchanged
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
#pragma scop
  for (int i = 256; i < 260; i++)
    a[i] = 77;
  for (unsigned char i = 250; i != 4; i++)
    a[i] = b[i] + n;
#pragma endscop
}

int main(void) { return run_vectors(kernel); }
