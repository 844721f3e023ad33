/* A build sets the include guard of a header.
   other: gcc -DNO_DEFAULTS
*/
#include "include/defaults.h"
void f(int *a, int n) {
  for (int i = 0; i < n; i++) a[i] = 1;
#ifdef CLEAR
  for (int i = 0; i < n; i++) a[i] = 0;
#endif
}
#include "include/main.h"
