/* A macro of the C library pastes `__LINE__`.
   cc: gcc
*/
int printf(const char *, ...);
#include <sys/cdefs.h>
void f(int *a) {
  a[0] = 1;
  a[0] = 2;
  a[1] = __CONCAT(__LI, NE__);
}
int main(void) { int a[2]; f(a); printf("%d\n", a[1]); }
