/* A typedef that is repeated without `may_alias` loses it, although compilers keep it.
   cc: clang-22 -O2
*/
int printf(const char *, ...);
typedef short A __attribute__((may_alias));
typedef short A;
void f(int *n, A *q, double *restrict o) {
  for (int i = 0; i < *n; i++) o[i] = 1;
  *q = 1;
  for (int i = 0; i < *n; i++) o[i] = 2;
}
int main(void) {
  int n[3] = {3, 3, 3};
  double o[3] = {0};
  f((void *)n, (void *)n, o);
  printf("%g\n", o[2]);
}
