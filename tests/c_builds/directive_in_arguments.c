/* A directive stands in an argument that becomes a string. */
#define STR(x) #x
void f(int *a, int n) {
  static const char s[] = STR(a
#if 1
  b
#endif
  );
  a[3] = 1;
  if (sizeof s > 4) a[3] = 2;
}
#include "include/main.h"
