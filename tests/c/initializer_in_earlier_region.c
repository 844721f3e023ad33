// Two regions give a variable the same value, and one must stay.
// expect: changed
#pragma GCC diagnostic ignored "-Wunknown-pragmas"
#include <stdio.h>
enum { K = 5 };
void f(int n, int *c) {
#pragma scop
  int x = K;
#pragma endscop
#pragma scop
  x = K;
  for (int i = 0; i < n; i++) c[i] = x;
#pragma endscop
}
int main(void) {
  int c[2];
  f(2, c);
  printf("%d\n", c[0]);
}
