/* Shared by the cases: fixed inputs, a range of sizes, and hashes of the results. */
#ifndef CASE_H
#define CASE_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

/* Sizes stay below SIDE. A vector has valid subscripts from -MARGIN to LENGTH - 1. */
enum { SIDE = 40, MARGIN = 128, LENGTH = 2560 };

/* Loops over 0, 1, 2, 3, 4, 7, 8, 16 and 33. */
#define FOR_SIZES(n) for (int n = 0; n < SIDE; n = next_size(n))

static inline int next_size(int n)
{
  if (n < 4 || n == 7)
    return n + 1;
  return n == 4 ? 7 : n == 8 ? 16 : 2 * n + 1;
}

/* A fixed sequence in [-20, 43]: a test for a negative value goes both ways. */
static inline int next_value(void)
{
  static uint32_t state = 2463534242u;
  state = state * 1664525u + 1013904223u;
  return (int)(state >> 26) - 20;
}

static inline void fill_ints(int *data, int count)
{
  for (int i = 0; i < count; i++)
    data[i] = next_value();
}

/* Most of these values do not fit a float. */
static inline void fill_doubles(double *data, int count)
{
  for (int i = 0; i < count; i++)
    data[i] = next_value() / 7.0;
}

/* Prints the FNV-1a hash of the bytes. */
static inline void show(const void *data, size_t bytes)
{
  const unsigned char *byte = data;
  uint64_t hash = UINT64_C(14695981039346656037);
  for (size_t i = 0; i < bytes; i++)
    hash = (hash ^ byte[i]) * UINT64_C(1099511628211);
  printf("%016llx\n", (unsigned long long)hash);
}

static inline void show_value(long long value)
{
  printf("%lld\n", value);
}

/* Each run_ function calls the kernel at every size on fresh inputs, shows both
 * buffers whole, and returns the exit status. */

static inline int run_vectors(void (*kernel)(int n, int *a, int *b))
{
  int a[MARGIN + LENGTH], b[MARGIN + LENGTH];
  FOR_SIZES(n) {
    fill_ints(a, MARGIN + LENGTH);
    fill_ints(b, MARGIN + LENGTH);
    kernel(n, a + MARGIN, b + MARGIN);
    show(a, sizeof a);
    show(b, sizeof b);
  }
  return 0;
}

static inline int run_doubles(void (*kernel)(int n, double *a, double *b))
{
  double a[SIDE], b[SIDE];
  FOR_SIZES(n) {
    fill_doubles(a, SIDE);
    fill_doubles(b, SIDE);
    kernel(n, a, b);
    show(a, sizeof a);
    show(b, sizeof b);
  }
  return 0;
}

static inline int run_matrices(void (*kernel)(int n, int a[][SIDE], int b[][SIDE]))
{
  int a[SIDE][SIDE], b[SIDE][SIDE];
  FOR_SIZES(n) {
    for (int i = 0; i < SIDE; i++) {
      fill_ints(a[i], SIDE);
      fill_ints(b[i], SIDE);
    }
    kernel(n, a, b);
    show(a, sizeof a);
    show(b, sizeof b);
  }
  return 0;
}

/* Slides b across a in one buffer, from apart through touching to equal and apart again. */
static inline int run_overlapping(void (*kernel)(int n, int *a, int *b))
{
  int buffer[2 * MARGIN];
  FOR_SIZES(n) {
    for (int shift = -n - 2; shift <= n + 2; shift++) {
      fill_ints(buffer, 2 * MARGIN);
      kernel(n, buffer + MARGIN, buffer + MARGIN + shift);
      show(buffer, sizeof buffer);
    }
  }
  return 0;
}

#endif
