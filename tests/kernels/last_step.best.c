/* last_step.c with every removable store taken out. */
#include "driver.h"

void kernel(int steps, int n, float *restrict x, float *restrict v, float *restrict energy)
{
#pragma scop
  for (int t = 0; t < steps; t++) {
    for (int i = 0; i < n; i++) {
      v[i] -= 0.01f * x[i];
      x[i] += 0.01f * v[i];
    }
  }
  if (steps > 0)
    for (int i = 0; i < n; i++)
      energy[i] = 0.5f * (v[i] * v[i] + x[i] * x[i]);
#pragma endscop
}

int main(int argc, char **argv)
{
  int n = start(argc, argv);
  int steps = n, count = 8 * n + 3;
  float *x = new_floats(count);
  float *v = new_floats(count);
  float *energy = new_floats(count);
  MEASURE(kernel, steps, count, x, v, energy);
  return finish();
}
