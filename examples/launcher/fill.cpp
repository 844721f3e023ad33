#include <algorithm>

void pad(const float *__restrict in, float *__restrict out) {
  std::fill(out, out + 1024, 1.0f);
  for (int i = 0; i < 1020; i++)
    out[i + 2] = 2 * in[i];
}
