/* One compiler's alignment changes the size of a record.
   cc: clang-22
   other: gcc
*/
#ifdef __clang__
#define ALIGNED __attribute__((aligned(32)))
#else
#define ALIGNED
#endif
struct rec { int v[4] ALIGNED; };
void f(int *a, int n) {
  for (int i = 0; i < 8; i++) a[i] = 1;
  __builtin_memset(a, 0, sizeof(struct rec));
}
#include "include/main.h"
