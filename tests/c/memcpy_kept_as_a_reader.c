// memcpy reads both halves.
// expect: unchanged
// flags: --autodetect
#include <string.h>

#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  int t[16];
  for (int i = 0; i < 8; i++)
    t[i] = b[i] + n;
  for (int i = 8; i < 16; i++)
    t[i] = 77;
  memcpy(a, t, 16 * sizeof *t);
}

int main(void) { return run_vectors(kernel); }
