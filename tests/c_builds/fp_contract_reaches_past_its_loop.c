/* The first trip is peeled and loses its braces, so its standard pragma now holds to the end of the function. The last
   statement is no longer fused, and the program prints 0, not 1.
   cc: clang-22 -mfma
*/
#include <stdio.h>
int b[30], c[30], s;
float x = 4097, y = 16785408, r;
void f(void) {
  for (int i = 0; i < 30; i++) {
#pragma STDC FP_CONTRACT OFF
    s++;
    int t = i > 0 ? b[i] : 0;
    c[i] += t;
  }
  r = x * x - y;
}
int main(void) { f(); printf("%g\n", r); }
