/* A system header gives an array its length in a second declaration.
   cc: gcc -isystem include
*/
int printf(const char *, ...);
#include <array_length_left_out.h>
int a[4];
void f(void) {
  a[1] = 7;
  a[_Generic(&tab, int (*)[5]: 1, default: 2)] = 3;
}
int main(void) { f(); printf("%d %d\n", a[1], a[2]); }
