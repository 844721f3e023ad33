/* Shared by the kernels. A program takes SIZE [REPEATS] and prints one hash of its buffers.
 * With KERNEL_TIME set, the CPU time of the fastest call goes to stderr. */
#ifndef DRIVER_H
#define DRIVER_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { MAX_BUFFERS = 8 };

static struct {
  int repeats;
  double fastest_ms;
  int buffer_count;
  struct {
    float *data;
    size_t length;
  } buffers[MAX_BUFFERS];
} driver;

/* Reads the arguments and returns the size. */
static inline int start(int argc, char **argv)
{
  int size = argc > 1 ? atoi(argv[1]) : 16;
  driver.repeats = argc > 2 ? atoi(argv[2]) : 1;
  if (size < 0)
    exit(2);
  return size;
}

/* A buffer filled from a fixed sequence in [-1, 1), which finish hashes and frees. */
static inline void *new_floats(size_t length)
{
  static uint32_t state = 2463534242u;
  float *data = malloc(length ? length * sizeof *data : 1);
  if (!data || driver.buffer_count == MAX_BUFFERS)
    abort();
  for (size_t i = 0; i < length; i++) {
    state = state * 1664525u + 1013904223u;
    data[i] = (float)((state >> 8) / 8388608.0 - 1.0);
  }
  driver.buffers[driver.buffer_count].data = data;
  driver.buffers[driver.buffer_count++].length = length;
  return data;
}

/* Calls the kernel REPEATS times. The volatile pointer keeps it from being inlined. */
#define MEASURE(kernel, ...)                                            \
  do {                                                                  \
    __typeof__(kernel) *volatile run = kernel;                          \
    for (int repeat = 0; repeat < driver.repeats; repeat++) {           \
      clock_t before = clock();                                         \
      run(__VA_ARGS__);                                                 \
      double ms = 1000.0 * (double)(clock() - before) / CLOCKS_PER_SEC; \
      if (repeat == 0 || ms < driver.fastest_ms)                        \
        driver.fastest_ms = ms;                                         \
    }                                                                   \
  } while (0)

/* Prints the FNV-1a hash of all buffers and returns the exit status. */
static inline int finish(void)
{
  uint64_t hash = UINT64_C(14695981039346656037);
  for (int b = 0; b < driver.buffer_count; b++) {
    const unsigned char *byte = (const unsigned char *)driver.buffers[b].data;
    for (size_t i = 0; i < driver.buffers[b].length * sizeof(float); i++)
      hash = (hash ^ byte[i]) * UINT64_C(1099511628211);
    free(driver.buffers[b].data);
  }
  if (getenv("KERNEL_TIME"))
    fprintf(stderr, "%.3f ms\n", driver.fastest_ms);
  printf("%016llx\n", (unsigned long long)hash);
  return 0;
}

#endif
