// A name in a constant expression is a use.
// expect: changed
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int main(void) {
  int t[8];
  _Static_assert(sizeof t == 8 * sizeof(int), "eight");
#pragma scop
  t[0] = 1;
#pragma endscop
  puts("done");
}
