/* Only a repeated typedef in a system header has `may_alias`.
   cc: gcc -isystem include
*/
int printf(const char *, ...);
#include <may_alias_left_out.h>
void g(T *p, float *q, long *restrict a) {
  for (int i = 0; i < *p; i++) a[i] = 1;
  *q = 0;
  for (int i = 0; i < *p; i++) a[i] = 2;
}
int main(void) {
  float m; long r[8] = {0};
  *(T *)&m = 4;
  g((T *)&m, &m, r);
  printf("%ld\n", r[0]);
}
