// Pointers assumed distinct need no fallback.
// expect: changed
// flags: --assume-no-alias
// lacks: = 77
#include "case.h"

void kernel(int n, int *a, int *b)
{
#pragma scop
  for (int i = 0; i < n; i++)
    a[i] = 77;
  for (int i = 0; i < n; i++)
    a[i] = b[i] + 1;
#pragma endscop
}

int main(void) { return run_vectors(kernel); }
