/* A size comes from the result of a function.
   flags: -DLEN=8
   other: gcc -DLEN=4
*/
struct rec { int v[LEN]; };
static struct rec *get(void) { static struct rec r; return &r; }
void f(int *a, int n) {
  for (int i = 0; i < 8; i++) a[i] = 1;
  __builtin_memset(a, 0, sizeof *get());
}
#include "include/main.h"
