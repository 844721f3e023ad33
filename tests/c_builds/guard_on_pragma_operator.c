/* `_Pragma` counts as a macro in a condition. */
#define UNROLL _Pragma("GCC unroll 4")
#define VAR(x) var_##x
void f(int *a, int n) {
  int VAR(k) = 2;
  a[0] = 1; a[0] = 2;
  UNROLL for (int i = 1; i < n; i++) a[i] = VAR(k);
}
#include "include/main.h"
