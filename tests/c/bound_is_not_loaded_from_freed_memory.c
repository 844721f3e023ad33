// The size was loaded before `free`, and cannot be loaded again.
// expect: unchanged
// flags: --autodetect
#include <stdio.h>
#include <stdlib.h>
struct job { int n; };
__attribute__((noinline)) void f(struct job *job, float *restrict c) {
  int k = job->n + 1;
  free(job);
  for (int i = 0; i < k; i++) c[i] = 1;
  for (int i = 0; i < k - 2; i++) c[i] = 2;
}
int main(void) {
  static float c[8];
  struct job *job = malloc(sizeof *job);
  job->n = 5;
  f(job, c);
  for (int i = 0; i < 8; i++) printf("%g ", c[i]);
  puts("");
}
