// Each copy of the body would have its own `id`.
// expect: changed
// flags: --autodetect
#include <stdio.h>
#define NEXT_ID() ({ static int id; ++id; })
int f(int *c) {
  int t[8];
  for (int i = 0; i < 8; i++) { t[i] = i; c[i] = NEXT_ID(); }
  return t[0] + t[1] + t[2] + t[3];
}
int main(void) {
  int c[8];
  f(c);
  for (int i = 0; i < 8; i++) printf("%d", c[i]);
  puts("");
}
