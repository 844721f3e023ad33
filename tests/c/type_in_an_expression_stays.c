// The dead store defines the enumerator that a later one uses.
// expect: unchanged
// flags: --autodetect
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  a[0] = sizeof(enum { FOUR = 4 });
  a[0] = n;
  b[0] = FOUR;
}

int main(void) { return run_vectors(kernel); }
