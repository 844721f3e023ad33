/* A fallback would push the packing twice. */
void g(int *a, int *b, int n) {
#pragma scop
  for (int i = 0; i < n; i++) a[i] = 1;
#pragma pack(push, 1)
  for (int i = 0; i < n; i++) a[i] = b[i];
#pragma endscop
}
#pragma pack(pop)
struct rec { char c; int v; };
void f(int *a, int n) { a[0] = sizeof(struct rec); }
#include "include/main.h"
