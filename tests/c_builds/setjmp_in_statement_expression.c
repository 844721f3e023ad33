/* The second return is hidden in a statement expression. */
#include <setjmp.h>
#include <stdlib.h>
jmp_buf b;
void leave(void) { longjmp(b, 1); }
#define TRY() ({ int r = 0; if (setjmp(b)) r = 1; r; })
void f(int *a, int n) {
  int *t = calloc(2, sizeof *t);
  if (TRY()) { a[0] = t[0]; free(t); return; }
  t[0] = n;
  leave();
}
#include "include/main.h"
