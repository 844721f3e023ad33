/* An assembler name is two strings. */
int left[8];
extern int right[8] __asm__("le" "ft");
void f(int *a, int n) {
  left[0] = 1;
  a[0] = right[0];
  left[0] = 2;
}
#include "include/main.h"
