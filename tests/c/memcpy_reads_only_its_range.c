// memcpy reads only the first half of the local.
// expect: changed
// flags: --autodetect
// lacks: = 77
#include <string.h>

#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  int t[16];
  for (int i = 0; i < 8; i++)
    t[i] = b[i] + n;
  for (int i = 8; i < 16; i++)
    t[i] = 77;
  memcpy(a, t, 8 * sizeof *t);
}

int main(void) { return run_vectors(kernel); }
