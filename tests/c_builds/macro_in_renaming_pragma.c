/* Clang expands macros in `#pragma redefine_extname` and `#pragma weak` but prints them unexpanded, so the alias is missed.
   cc: clang-22
*/
#include <stdio.h>
int a[4], seen;
extern int b[4];
#define A a
#pragma redefine_extname b A
void f(void) {
  a[0] = 1;
  seen = b[0];
  a[0] = 2;
}
int main(void) { f(); printf("%d\n", seen); return 0; }
