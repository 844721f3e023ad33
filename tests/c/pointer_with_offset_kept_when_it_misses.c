// The pointer starts just after the filled elements.
// expect: unchanged
// flags: --autodetect
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  for (int i = 64; i < 72; i++)
    a[i] = 77;
  int *p = a + 72;
  for (int i = 0; i < 8; i++)
    p[i] = b[i] + n;
}

int main(void) { return run_vectors(kernel); }
