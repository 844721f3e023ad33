/* A typedef made before its record is defined misses the `may_alias` of the definition.
   cc: clang-22 -O2
*/
int printf(const char *, ...);
typedef struct M M;
struct __attribute__((may_alias)) M { short s; };
void f(int *n, M *q, double *restrict o) {
  for (int i = 0; i < *n; i++) o[i] = 1;
  q->s = 1;
  for (int i = 0; i < *n; i++) o[i] = 2;
}
int main(void) {
  int n[3] = {3, 3, 3};
  double o[3] = {0};
  f((void *)n, (void *)n, o);
  printf("%g\n", o[2]);
}
