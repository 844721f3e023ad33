// The buffer is dead, but computing its size has an effect.
// expect: changed
// has: log_size(n)
// lacks: b[i] * 2
#include "case.h"

size_t log_size(int n) { return (size_t)printf("%d\n", n) * 128; }

void kernel(int n, int *restrict a, int *restrict b)
{
  int *spare = malloc(log_size(n));
  if (!spare)
    abort();
#pragma scop
  for (int i = 0; i < n; i++)
    spare[i] = b[i] * 2;
  for (int i = 0; i < n; i++)
    a[i] = spare[i];
  for (int i = 0; i < n; i++)
    a[i] = b[i];
#pragma endscop
  free(spare);
}

int main(void) { return run_vectors(kernel); }
