// Two parts of the loop would each expand `__COUNTER__`.
// expect: unchanged
// flags: --autodetect
#include "case.h"

void kernel(int n, int *restrict a, int *restrict b)
{
  for (int i = 0; i < n; i++) {
    a[i] = 77;
    b[i] = __COUNTER__;
  }
  for (int i = 2; i < n; i++)
    a[i] = __COUNTER__;
}

int main(void) { return run_vectors(kernel); }
