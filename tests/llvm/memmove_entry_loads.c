/* Both sides of the `memmove` come from two loads of one pointer. */
#include <stdio.h>
#include <string.h>
struct S { double *p; };
__attribute__((noinline)) void f(struct S *s, double *a, char *flag) {
  memset(a, 0, 100 * sizeof *a);
  double *old = s->p;
  *flag = 1;
  memmove(s->p + 1, old, 20 * sizeof *old);
  for (int i = 1; i < 99; i++) a[i] = 1;
}
double A[100], P[21];
int main(void) {
  struct S s = {P};
  char flag;
  for (int i = 0; i < 21; i++) P[i] = i;
  f(&s, A, &flag);
  for (int i = 0; i < 21; i++) printf("%g ", P[i]);
  puts("");
}
