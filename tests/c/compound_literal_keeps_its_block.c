// A test around the first store would end the life of the literal.
// expect: unchanged
// flags: --autodetect
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  int *p = 0;
  a[0] = *(p = (int[]){n, 2});
  for (int i = 0; i < n; i++)
    a[i] = p[1];
  b[0] = p[0];
}

int main(void) { return run_vectors(kernel); }
