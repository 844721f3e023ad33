// Each region frees one name of the same list.
// expect: changed
// has: int offset = 3;
// lacks: first
// lacks: second
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  int first, second, offset = 3;
#pragma scop
  first = a[0];
#pragma endscop
  b[n] += offset;
#pragma scop
  second = a[1];
#pragma endscop
  (void)first;
  (void)second;
}

int main(void) { return run_vectors(kernel); }
