/* A system header has an overload whose name stands in brackets.
   cc: clang-22 -isystem include
*/
int printf(const char *, ...);
#include <overload_left_out.h>
int a[4];
void f(void) {
  a[1] = 7;
  a[pick(1L)] = 3;
}
int main(void) { f(); printf("%d %d\n", a[1], a[2]); }
