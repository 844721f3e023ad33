/* An attribute stands before a tag.
   flags: -DLEN=8
   other: gcc -DLEN=4
*/
struct __attribute__((packed)) rec { int v[LEN]; };
void f(int *a, int n) {
  for (int i = 0; i < 8; i++) a[i] = 1;
  __builtin_memset(a, 0, sizeof(struct rec));
}
#include "include/main.h"
