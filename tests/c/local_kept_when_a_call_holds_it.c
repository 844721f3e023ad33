// A call before the region keeps the address, and a later one reads through it.
// expect: unchanged
#include "case.h"

static const int *held;
void hold(const int *cells) { held = cells; }
void report(int count) { show(held, count * sizeof *held); }

void kernel(int n, int *restrict a, int *restrict b)
{
  int tmp[2 * SIDE] = {0};
  hold(tmp);
#pragma scop
  for (int i = 0; i < 2 * n; i++)
    tmp[i] = b[i] + 100;
  for (int i = 0; i < n; i++)
    a[i] = tmp[2 * i];
#pragma endscop
  report(2 * n);
}

int main(void) { return run_vectors(kernel); }
