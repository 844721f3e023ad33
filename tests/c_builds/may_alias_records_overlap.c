/* Two fields of a `may_alias` record are taken to be apart, although two such records may overlap in part.
   cc: clang-22 -O2
*/
int printf(const char *, ...);
struct __attribute__((may_alias)) M { int a, b; };
void f(struct M *p, struct M *q, double *restrict o) {
  for (int i = 0; i < p->b; i++) o[i] = 1;
  q->a = 1;
  for (int i = 0; i < p->b; i++) o[i] = 2;
}
int main(void) {
  int n[3] = {3, 3, 3};
  double o[3] = {0};
  f((void *)n, (void *)(n + 1), o);
  printf("%g\n", o[2]);
}
