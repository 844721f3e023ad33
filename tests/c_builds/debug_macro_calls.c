/* A macro for debugging runs its argument.
   other: gcc -D_DEBUG
*/
#ifdef _DEBUG
#define DBG(x) do { x; } while (0)
#else
#define DBG(x) do { } while (0)
#endif
static void keep(int *a) { a[10] = a[0]; }
void g(int *a, void (*hook)(int *)) {
  a[0] = 1;
  DBG(hook(a));
  a[0] = 2;
}
void f(int *a, int n) { g(a, keep); }
#include "include/main.h"
