#include <string.h>

void pad(const float *restrict in, float *restrict out) {
  memset(out, 0, 64 * sizeof *out);
  for (int i = 0; i < 60; i++)
    out[i + 2] = in[i];
}
