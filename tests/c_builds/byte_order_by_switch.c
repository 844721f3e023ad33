/* A switch changes the byte order of records.
   other: gcc -DNET
*/
#ifdef NET
#pragma scalar_storage_order big-endian
#endif
struct rec { int v; };
void f(int *a, int n) {
  struct rec r;
  r.v = a[1];
  __builtin_memcpy(a + 1, &r, 4);
  a[0] = 1; a[0] = 2;
}
#include "include/main.h"
