/* The compiler defines `__FILE_NAME__` without listing it. */
#ifdef __FILE_NAME__
#define WHERE __FILE_NAME__
#else
#define WHERE __FILE__
#endif
const char *where;
void f(int *a, int n) {
  where = WHERE;
  for (int i = 0; i < n; i++) a[i] = 1;
  for (int i = 0; i < n; i++) a[i] = 2;
}
#include "include/main.h"
