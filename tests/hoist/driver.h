/* Arguments: size, repeats. Prints a hash of the result, and the CPU time of the calls to standard error. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

void kernel(int n, const float *restrict mask, const float a[restrict static n],
            const float b[restrict static n], float *restrict out);

static float *new_signal(int n)
{
  static unsigned state = 1;
  float *signal = malloc(n * sizeof *signal);
  for (int i = 0; i < n; i++) {
    state = state * 1664525u + 1013904223u;
    signal[i] = (float)(state >> 16) - 32768;
  }
  return signal;
}

int main(int argc, char **argv)
{
  int n = argc > 1 ? atoi(argv[1]) : 1001, repeats = argc > 2 ? atoi(argv[2]) : 1;
  float *mask = new_signal(n), *a = new_signal(n), *b = new_signal(n), *out = new_signal(n);
  mask[n - 1] = 0;
  clock_t start = clock();
  for (int repeat = 0; repeat < repeats; repeat++)
    kernel(n, mask, a, b, out);
  fprintf(stderr, "%.1f ms\n", 1000.0 * (double)(clock() - start) / CLOCKS_PER_SEC);
  unsigned hash = 0;
  for (int i = 0; i < n; i++)
    hash = hash * 31 + (unsigned)(int)out[i];
  printf("%08x\n", hash);
}
