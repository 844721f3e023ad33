// A store through a character pointer covers one byte of the element.
// expect: unchanged
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
#pragma scop
  for (int i = 0; i < n; i++)
    a[i] = -1000;
  for (int i = 0; i < n; i++)
    *(unsigned char *)&a[i] = (unsigned char)b[i];
#pragma endscop
}

int main(void) { return run_vectors(kernel); }
