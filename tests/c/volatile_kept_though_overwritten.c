// Every volatile store stays.
// expect: unchanged
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  volatile int *port = a;
#pragma scop
  for (int i = 0; i < n; i++)
    port[i] = 77;
  for (int i = 0; i < n; i++)
    port[i] = b[i];
#pragma endscop
}

int main(void) { return run_vectors(kernel); }
