/* The first trip is peeled and loses its braces, so the pragma comes to stand after `s++`. Clang rejects the result:
   "'#pragma fp_contract' can only appear at file scope or at the start of a compound statement".
   With CC=clang-22 the compiler's check leaves the file alone.
   cc: gcc
   or: clang-22
*/
#include <stdio.h>
int b[30], c[30], s;
void f(void) {
  s++;
  for (int i = 0; i < 30; i++) {
#pragma STDC FP_CONTRACT OFF
    s++;
    int t = i > 0 ? b[i] : 0;
    c[i] += t;
  }
}
int main(void) { f(); printf("%d\n", s); }
