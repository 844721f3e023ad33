/* A macro for an attribute follows `struct`.
   flags: -DLEN=8
   other: gcc -DLEN=4
*/
#define ALIGNED(n) __attribute__((aligned(n)))
typedef struct ALIGNED(4) { int v[LEN]; } rec;
void f(int *a, int n) {
  for (int i = 0; i < 8; i++) a[i] = 1;
  __builtin_memset(a, 0, sizeof(rec));
}
#include "include/main.h"
