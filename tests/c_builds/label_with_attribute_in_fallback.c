/* The attribute of a label cannot stand alone.
   cc: clang-22
*/
#include <stdio.h>
static void f(int n, int *a, int *b) {
  for (int i = 0; i < n; i++) a[i] = 0;
copy:
  __attribute__((unused));
  for (int i = 0; i < n; i++) a[i] = b[i];
  for (int i = 0; i < n; i++) b[i] = 0;
  for (int i = 0; i < n; i++) b[i] = 1;
}
int main(void) {
  int a[2], b[2] = {5, 6};
  f(2, a, b);
  printf("%d %d\n", a[1], b[1]);
  return 0;
}
