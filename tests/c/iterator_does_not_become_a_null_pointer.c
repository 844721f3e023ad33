// With 3 in place of `i`, the first arm would be a null pointer, and the result an `int *`.
// expect: changed
// flags: --autodetect
// has: int i = 3;
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  for (int i = 0; i < 4; i++)
    a[i] = sizeof(*(n ? (void *)(long)(i - 3) : b));
  for (int i = 0; i < 3; i++)
    a[i] = 0;
}

int main(void) { return run_vectors(kernel); }
