/* `LIKELY` is used for its value.
   other: clang-22
*/
#ifdef __clang__
#define LIKELY(x) __builtin_expect(!!(x), 1)
#else
#define LIKELY(x) (x)
#endif
void f(int *a, int n) {
  for (int i = 0; i < n; i++) a[i] = 1;
  for (int i = 0; i < LIKELY(n); i++) a[i] = 2;
}
#include "include/main.h"
