/* A type defined in an expression is not recognised if `[[...]]` follows its keyword, so it goes with a dead store.
   cc: clang-22 -std=c23
*/
#include <stdio.h>
enum { E = 1 };
int f(int *a) {
  a[0] = sizeof(enum [[maybe_unused]] { E = 5 });
  a[0] = 2;
  return E;
}
int main(void) {
  int a[1];
  printf("%d\n", f(a));
  return 0;
}
