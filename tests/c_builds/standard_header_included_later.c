/* The guard repeats a test of a system macro after a later `#include` has defined it, and the switch around the first is not guarded.
   cc: gcc
   or: gcc -DX
*/
int printf(const char *, ...);
int a[9], k;
#ifdef X
#include <limits.h>
#endif
#if defined INT_MAX
#define K(x) (x + 1)
#else
#define K(x) (x)
#endif
#include <limits.h>
void f(void) {
  a[K(k)] = 1;
  a[k] = 2;
}

int main(void) { f(); printf("%d %d %d\n", a[0], a[1], a[2]); return 0; }
