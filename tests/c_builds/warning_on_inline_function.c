/* A function would lose its last call, under `-Werror`.
   cc: clang-22 -Wall -Wextra -Werror
*/
static inline int h(int x) { return x + 1; }
void f(int *a, int n) {
  a[0] = h(n);
  a[0] = 2;
}
#include "include/main.h"
