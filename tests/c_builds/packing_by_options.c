/* A switch decides on `#pragma options`.
   cc: clang-22
   other: clang-22 -DX
*/
#ifdef X
#pragma options align = packed
#endif
struct s {
  char p;
  int q;
};
void f(int *a, int n) {
  a[8] = 1;
  a[sizeof(struct s)] = 2;
}
#include "include/main.h"
