/* A system header renames `cbrt` in a declaration without `extern`.
   cc: clang-22 -isystem include
*/
int printf(const char *, ...);
#include <rename_without_extern.h>
int calls;
double counted(double x) { calls++; return x; }
double y;
void f(int n) {
  y = cbrt(n);
  y = 2;
}
int main(void) { f(8); printf("%d\n", calls); }
