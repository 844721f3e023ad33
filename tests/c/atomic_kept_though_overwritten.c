// Every atomic store stays.
// expect: unchanged
#include "case.h"

_Atomic int flag;

void kernel(int n, int *restrict a, int *restrict b)
{
#pragma scop
  for (int i = 0; i < n; i++) {
    flag = 77;
    flag = a[i] + b[i];
  }
#pragma endscop
  show_value(flag);
}

int main(void) { return run_vectors(kernel); }
