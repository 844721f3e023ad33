/* gradient_reset.c with every removable store taken out. */
#include "driver.h"

void kernel(int steps, int n, const float *restrict target, float *restrict w,
            float *restrict grad)
{
#pragma scop
  for (int t = 0; t < steps; t++) {
    for (int i = 0; i < n; i++)
      grad[i] = 0.0f;
    for (int i = 0; i < n; i++)
      grad[i] += w[i] - target[i];
    for (int i = 0; i < n; i++)
      w[i] -= 0.001f * grad[i];
  }
  if (steps > 0)
    for (int i = 0; i < n; i++)
      grad[i] = 0.0f;
#pragma endscop
}

int main(int argc, char **argv)
{
  int n = start(argc, argv);
  int steps = n, count = 8 * n + 3;
  float *target = new_floats(count);
  float *w = new_floats(count);
  float *grad = new_floats(count);
  MEASURE(kernel, steps, count, target, w, grad);
  return finish();
}
