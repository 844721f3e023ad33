// The next call starts from the counter.
// expect: unchanged
// flags: --autodetect
#pragma GCC diagnostic ignored "-Wunknown-pragmas"
#include <stdio.h>
void f(const int *next, int *restrict c) {
  static int pos;
#pragma scop
  for (; pos < 4; pos++) c[pos] += 1;
  pos = next[0] ^ next[1];
#pragma endscop
}
int main(void) {
  int next[2] = {1, 2}, c[4] = {0};
  f(next, c);
  f(next, c);
  printf("%d %d %d %d\n", c[0], c[1], c[2], c[3]);
}
