/* The macro that tested the compiler is gone at the guard.
   other: clang-22
*/
#define GCC_VERSION (__GNUC__ * 100 + __GNUC_MINOR__)
#if GCC_VERSION >= 500
#define AT(i) (i)
#else
#define AT(i) (2 * (i))
#endif
#undef GCC_VERSION
void f(int *a, int n) {
  for (int i = 0; i < n; i++) a[i] = 1;
  for (int i = 0; i < n; i++) a[AT(i)] = 2;
}
#include "include/main.h"
