/* A macro of the standard says that a feature is missing.
   other: gcc -D__STDC_NO_VLA__
*/
#ifdef __STDC_NO_VLA__
#define LEN(n) 2
#else
#define LEN(n) (n)
#endif
void f(int *a, int n) {
  for (int i = 0; i < n; i++) a[i] = 1;
  for (int i = 0; i < LEN(n); i++) a[i] = 2;
}
#include "include/main.h"
