/* Picks from one of two signals. Both have n elements, so both can be loaded before the test. */
#include "driver.h"

__attribute__((noinline))
void kernel(int n, const float *restrict mask, const float a[restrict static n],
            const float b[restrict static n], float *restrict out)
{
#pragma scop
  for (int i = 0; i < n; i++)
    if (mask[i] > 0)
      out[i] = a[i];
    else
      out[i] = b[i];
#pragma endscop
}
