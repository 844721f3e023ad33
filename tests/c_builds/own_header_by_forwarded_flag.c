/* <string.h> includes the project's own strings.h, from a folder that only the preprocessor is told of.
   cc: gcc -Wp,-Iinclude
   other: gcc -Wp,-Iinclude -DSHORTER
*/
int printf(const char *, ...);
#define WITH_OWN_STRINGS
#include <string.h>
void f(int *a) {
  for (int i = 0; i < 8; i++) a[i] = 1;
  for (int i = 0; i < FILLED; i++) a[i] = 2;
}
int main(void) { int a[8] = {0}; f(a); printf("%d\n", a[7]); }
