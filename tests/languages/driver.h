/* Each driver takes a size, calls every function once, and prints a hash of all memory that the call can reach.
   With a second argument, it also tries arguments that overlap or fail. */
#include <stdio.h>
#include <stdlib.h>

static int size;
static double *a, *b;

static size_t cells(void) { return size < 66 ? 66 * 66 : (size_t)size * size + 8; }

static void reset(void) {
  for (size_t i = 0; i < cells(); i++) {
    a[i] = i % 17 + 1;
    b[i] = i % 13 + 0.5;
  }
}

static void start(const char *argument) {
  size = atoi(argument);
  a = (double *)malloc(cells() * sizeof *a);
  b = (double *)malloc(cells() * sizeof *b);
}

static unsigned long long hash_of(const double *values, size_t count) {
  unsigned long long hash = 0;
  for (size_t i = 0; i < count * sizeof *values; i++)
    hash = hash * 1099511628211ull + ((const unsigned char *)values)[i];
  return hash;
}

#define TRY(call) (reset(), call, printf("%s %llx %llx\n", #call, hash_of(a, cells()), hash_of(b, cells())))
