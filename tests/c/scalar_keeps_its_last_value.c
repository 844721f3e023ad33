// A global scalar needs only the last of its stores.
// expect: changed
#include "case.h"

int last = -99;

void kernel(int n, int *restrict a, int *restrict b)
{
#pragma scop
  for (int i = 0; i < n; i++) {
    last = b[i];
    a[i] = i;
  }
#pragma endscop
  show_value(last);
}

int main(void) { return run_vectors(kernel); }
