// The name of the counter's type means another type where the loop stands.
// expect: changed
// flags: --autodetect
#include "case.h"

typedef unsigned char small;

void kernel(int n, int *restrict a, int *restrict b)
{
  small i;
  {
    typedef signed char small;
    b[0] = (small)n;
    for (i = 0; i < n % 8 + 200; i++)
      a[0] = i;
  }
}

int main(void) { return run_vectors(kernel); }
