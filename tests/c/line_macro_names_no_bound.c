// The macro is 11 where it stands, and another number on any other line.
// expect: changed
// flags: --autodetect
// has: int i = 11;
#include "case.h"

#define HERE (__LINE__)

void kernel(int n, int *restrict a, int *restrict b)
{
  b[HERE] = n;
  for (int i = 0; i < 30; i++)
    a[i] = 77;
  for (int i = 0; i < 11; i++)
    a[i] = 2;
}

int main(void) { return run_vectors(kernel); }
