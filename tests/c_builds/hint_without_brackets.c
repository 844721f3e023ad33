/* One definition of a macro has no brackets.
   other: gcc -D__DEBUG__
*/
#ifdef __DEBUG__
#define ID(x) (x)
#else
#define ID(x) x
#endif
void f(int *a, int n) {
  a[ID(n + 1) * 2] = 1;
  a[n + 2] = 2;
}
#include "include/main.h"
