/* Runs a kernel with every element poisoned that its traced twin does not touch, and compares the results. */
#include <sanitizer/asan_interface.h>
#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MARGIN = 4, LENGTH = 32 };
typedef void Kernel(int n, int m, long *a, long *b, long *c);

static long memory[3][LENGTH], result;
static char touched[3 * LENGTH];
static int calls_left;
static jmp_buf stop;

static inline int touch(const long *array, int index)
{
  touched[array + index - memory[0]] = 1;
  return index;
}

void may_stop(void)
{
  if (calls_left-- == 0)
    longjmp(stop, 1);
}

static void run(Kernel *kernel, int n, int m, unsigned data, int overlaps, int calls)
{
  for (int i = 0; i < 3 * LENGTH; i++) {
    data = data * 1664525u + 1013904223u;
    memory[i / LENGTH][i % LENGTH] = (long)(data >> 26) - 32;
  }
  for (int i = 0; i < 3 * LENGTH && calls >= 0; i++)
    if (!touched[i])
      ASAN_POISON_MEMORY_REGION(&memory[i / LENGTH][i % LENGTH], sizeof(long));
  result = 0;
  calls_left = calls >= 0 ? calls : -1 - calls;
  if (!setjmp(stop))
    kernel(n, m, memory[0] + MARGIN, memory[1] + MARGIN, memory[overlaps ? 0 : 2] + MARGIN + overlaps / 2);
  ASAN_UNPOISON_MEMORY_REGION(memory, sizeof memory);
}

/* Prints `seed n m` and the touched elements for each run that is whole and has its arrays apart. */
static void check(int seed, Kernel *traced, Kernel *kernel, int may_overlap)
{
  static const int sizes[][2] = {{0, 0}, {0, 3}, {1, 0}, {2, 5}, {7, 2}, {6, 6}}, calls[] = {1000, 0, 2};
  for (unsigned trial = 0; trial < 6 * 18; trial++) {
    int n = sizes[trial % 6][0], m = sizes[trial % 6][1], own_calls = calls[trial / 6 % 3];
    int overlaps = may_overlap ? trial / 18 % 3 : 0;
    long expected[3][LENGTH];
    memset(touched, 0, sizeof touched);
    run(traced, n, m, trial, overlaps, -1 - own_calls);
    memcpy(expected, memory, sizeof memory);
    long expected_result = result;
    run(kernel, n, m, trial, overlaps, own_calls);
    if (result != expected_result || memcmp(expected, memory, sizeof memory)) {
      fprintf(stderr, "seed %d differs in trial %u\n", seed, trial);
      exit(1);
    }
    if (!overlaps && own_calls == calls[0]) {
      printf("%d %d %d ", seed, n, m);
      for (int i = 0; i < 3 * LENGTH; i++)
        putchar('0' + touched[i]);
      putchar('\n');
    }
  }
}
