// A `case` enters the loop without assigning the counter.
// expect: unchanged
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void kernel(int entry) {
  int k = 6;
#pragma scop
  k = 5;
#pragma endscop
  switch (entry) {
  default:
    for (k = 0; k < 8; k++) {
    case 1:
      printf("%d\n", k);
    }
  }
}

int main(void) {
  kernel(0);
  kernel(1);
}
