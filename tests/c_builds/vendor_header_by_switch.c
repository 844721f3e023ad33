/* A macro of an -isystem header needs a guard like any other.
   cc: gcc -isystem include
   other: gcc -isystem include -DSHORTER
*/
int printf(const char *, ...);
#define WITH_OWN_STRINGS
#include <string.h>
void f(int *a) {
  for (int i = 0; i < 8; i++) a[i] = 1;
  for (int i = 0; i < FILLED; i++) a[i] = 2;
}
int main(void) { int a[8] = {0}; f(a); printf("%d\n", a[7]); }
