/* A conditional chooses between a `const` function and another.
   other: gcc -DCOUNT
*/
int calls;
#ifdef COUNT
static int sq(int x) { calls++; return x * x; }
#else
__attribute__((const)) static int sq(int x) { int y = x * x; return y; }
#endif
void f(int *a, int n) {
  for (int i = 0; i < n; i++) a[i] = sq(i);
  for (int i = 0; i < n; i++) a[i] = calls;
}
#include "include/main.h"
