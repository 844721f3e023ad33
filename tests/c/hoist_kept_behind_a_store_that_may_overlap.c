// The loop may change its own scale.
// flags: --hoist-loads
// expect: unchanged
#include "case.h"

void kernel(int n, int *a, int *b)
{
#pragma scop
  for (int i = 0; i < n; i++)
    a[i] += *b;
#pragma endscop
}

int main(void) { return run_overlapping(kernel); }
