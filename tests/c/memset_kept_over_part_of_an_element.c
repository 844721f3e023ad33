// memset covers only the first byte of the element.
// expect: unchanged
// flags: --autodetect
#include <string.h>

#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  a[0] = b[0] - 77;
  memset(a, n, 1);
}

int main(void) { return run_vectors(kernel); }
