/* A skipped pragma moves no line. */
#ifdef VERBOSE
#pragma message "verbose"
#endif
void f(int *a, int n) {
  for (int i = 0; i < 9; i++) a[i] = 1;
  n = n + 1;
  for (int i = 0; i < __LINE__; i++) a[i] = 2;
}
#include "include/main.h"
