// The names that a loop generator likes are already variables and macros.
// expect: changed
#include "case.h"

#define c2 5
int min = 3, max = 11, floord = 13;

void kernel(int n, int *restrict a, int *restrict b)
{
  int c0 = b[0], c1 = b[1], t1 = c2;
#pragma scop
  for (int i = 0; i < 2 * n; i++)
    a[i] = c0 + c1 * t1 + min - max + floord;
  for (int i = 0; i < n / 3; i++)
    a[2 * i] = b[i];
#pragma endscop
}

int main(void) { return run_vectors(kernel); }
