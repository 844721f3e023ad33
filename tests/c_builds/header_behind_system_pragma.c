/* A user's header that is included after `#pragma GCC system_header` counts as the system's, so its conditionals get no guard.
   cc: gcc
   flags: -DN=1
   or: gcc -DN=2
*/
int printf(const char *, ...);
#include "include/header_behind_system_pragma.h"
void f(int *a) {
  a[1] = 7;
  a[E] = 9;
}
int main(void) {
  int a[4] = {0};
  f(a);
  printf("%d %d %d\n", a[1], a[2], a[3]);
  return 0;
}
