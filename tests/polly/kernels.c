/* Kernels that go through Polly's exporter and importer. `main` prints a checksum of each. */
#include <stdio.h>

#define KERNEL __attribute__((noinline)) void
enum { SIZE = 12 };

KERNEL pad(long n, double out[restrict SIZE][SIZE], double in[restrict SIZE][SIZE]) {
  for (long i = 0; i < n; i++) {
    for (long j = 0; j < n; j++)
      out[i][j] = 0;
    for (long j = 1; j < n - 1; j++)
      out[i][j] = in[i][j];
  }
}

/* isl cannot read a parameter called `max`. Polly 22 aborts on it as a size. The first inner loop goes whole. */
KERNEL refill(long max, double out[restrict SIZE][max], double in[restrict SIZE][SIZE]) {
  for (long i = 0; i < max; i++) {
    for (long j = 0; j < max; j++)
      out[i][j] = in[j][i] * 3;
    for (long j = 0; j < max; j++)
      out[i][j] = in[i][j];
  }
}

/* The sums of all rows but the last are dead, and with them their scalars. */
KERNEL last_sum(long n, double out[restrict SIZE][SIZE], double in[restrict SIZE][SIZE]) {
  for (long i = 0; i < n; i++) {
    double sum = 0;
    for (long j = 0; j < n; j++)
      sum += in[i][j];
    out[0][0] = sum;
  }
}

int main(void) {
  void (*volatile kernels[])(long, double[SIZE][SIZE], double[SIZE][SIZE]) = {pad, refill, last_sum};
  static double out[SIZE * SIZE], in[SIZE * SIZE];
  for (int kernel = 0; kernel < 3; kernel++)
    for (long n = 0; n <= SIZE; n++) {
      double checksum = 0;
      for (volatile int i = 0; i < SIZE * SIZE; i++)
        out[i] = -i, in[i] = i % 7 + 1;
      kernels[kernel](n, (void *)out, (void *)in);
      for (volatile int i = 0; i < SIZE * SIZE; i++)
        checksum += out[i] * (i + 1);
      printf("%d %ld %a\n", kernel, n, checksum);
    }
}
