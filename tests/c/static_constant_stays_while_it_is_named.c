// The new subscript is the last use of the constant.
// expect: changed
// flags: --autodetect
// has: a[count] = 77;
// has: static const int count
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  static const int count = 16;
  for (int i = 0; i <= count; i++)
    a[i] = 77;
  for (int i = 0; i < 16; i++)
    a[i] = b[i] + n;
}

int main(void) { return run_vectors(kernel); }
