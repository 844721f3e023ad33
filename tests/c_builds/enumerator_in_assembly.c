/* An operand of `asm` declares an enumerator. */
enum { K = 8 };
void f(int *a, int n) {
  __asm__("" : : "i"(sizeof(enum { K = 2 })));
  for (int i = 0; i < 8; i++) a[i] = 1;
  for (int i = 0; i < K; i++) a[i] = 2;
}
#include "include/main.h"
