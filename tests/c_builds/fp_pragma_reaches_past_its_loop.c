/* The first trip is peeled and loses its braces, so its pragma now holds to the end of the function. The last
   statement is then computed in `double`, and the program prints 1, not 0.
   cc: clang-22
*/
#include <stdio.h>
int b[30], c[30], s;
float x = 16777216, y = 1, r;
void f(void) {
  for (int i = 0; i < 30; i++) {
#pragma clang fp eval_method(double)
    s++;
    int t = i > 0 ? b[i] : 0;
    c[i] += t;
  }
  r = x + y - x;
}
int main(void) { f(); printf("%g\n", r); }
