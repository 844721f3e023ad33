/* In a strict mode, gcc does not know the directive and clang does.
   cc: gcc -std=c11
   or: clang-22 -std=c11
*/
#define SET
void f(int *a, int n) {
  a[0] = 1;
#if 0
#elifdef SET
  a[1] = a[0];
#endif
  a[0] = 2;
}
#include "include/main.h"
