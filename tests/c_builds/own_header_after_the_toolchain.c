/* A header from a folder that is searched last has a macro that needs a guard.
   cc: gcc -idirafter include/
   other: gcc -idirafter include/ -DSHORTER
*/
int printf(const char *, ...);
#include <filled.h>
void f(int *a) {
  for (int i = 0; i < 8; i++) a[i] = 1;
  for (int i = 0; i < FILLED; i++) a[i] = 2;
}
int main(void) { int a[8] = {0}; f(a); printf("%d\n", a[7]); }
