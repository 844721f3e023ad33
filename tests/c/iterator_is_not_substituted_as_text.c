// One trip survives, and its iterator appears in a product, a negation and a field name.
// expect: changed
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  struct { int i; } pair = {b[0]};
#pragma scop
  for (int i = 0; i < n; i++)
    a[i] = 3 * i - i * pair.i + -i;
  for (int i = 0; i < n - 1; i++)
    a[i] = b[i];
#pragma endscop
}

int main(void) { return run_vectors(kernel); }
