// A local of the same name has gone out of scope, so the region writes the global.
// expect: unchanged
#include "case.h"

int tmp[2 * SIDE];
void report(void) { show(tmp, sizeof tmp); }

void kernel(int n, int *restrict a, int *restrict b)
{
  {
    int tmp[1] = {n};
    show_value(tmp[0]);
  }
#pragma scop
  for (int i = 0; i < 2 * n; i++)
    tmp[i] = b[i] + 100;
  for (int i = 0; i < n; i++)
    a[i] = tmp[2 * i];
#pragma endscop
  report();
}

int main(void) { return run_vectors(kernel); }
