/* A switch decides on assembly that makes an alias.
   other: gcc -DX
*/
int g[2];
extern int h[2];
#ifdef X
__asm__(".globl h\n.set h,g");
#else
__asm__(".comm zz,8");
#endif
#ifndef X
__asm__(".comm \x68,8");
#endif
void f(int *a, int n) {
  g[0] = n;
  a[0] = h[0];
  g[0] = 1;
}
#include "include/main.h"
