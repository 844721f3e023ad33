/* The declaration after the pragma loses its last use. The pragma must stay, or the sum is computed in `float`.
   cc: clang-22
*/
#include <stdio.h>
float x = 16777216, y = 1, r[8];
int b[8];
void f(void) {
  for (int i = 0; i < 8; i++) {
#pragma clang fp eval_method(double)
    int t;
    t = 4;
    r[i] = x + y - x;
    b[i] = 3;
  }
  for (int i = 1; i < 8; i++) b[i] = 0;
}
int main(void) { f(); printf("%g %g %d\n", r[0], r[5], b[0]); }
