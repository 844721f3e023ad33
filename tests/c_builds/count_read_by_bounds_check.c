/* The store to a `counted_by` field goes, although the bounds check of the next access reads it.
   cc: clang-22 -fsanitize=array-bounds -fsanitize-trap=all
*/
#include <stdlib.h>
int printf(const char *, ...);
struct S { int n; int a[] __attribute__((counted_by(n))); };
void f(struct S *p) {
  p->n = 8;
  p->a[1] = 7;
  p->n = 2;
}
int main(void) { struct S *p = calloc(1, 64); f(p); printf("%d\n", p->a[1]); }
