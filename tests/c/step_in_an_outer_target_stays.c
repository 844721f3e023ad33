// Without its dead target, the chain would no longer move the pointer.
// expect: unchanged
// flags: --autodetect
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  int *p = a;
  for (int i = 0; i < n; i++)
    *p++ = b[i] = 77;
  for (int i = 0; i < n; i++)
    a[i] = 2;
  *p = 7;
}

int main(void) { return run_vectors(kernel); }
