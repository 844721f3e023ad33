/* The flag makes a string literal `const`, so the second store is to `a[1]`.
   cc: gcc -Wwrite-strings
*/
#include <stdio.h>
int a[2];
void f(void) {
  a[0] = 5;
  a[_Generic("text", char *: 0, default: 1)] = 7;
}
int main(void) {
  f();
  printf("%d %d\n", a[0], a[1]);
  return 0;
}
