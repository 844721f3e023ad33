/* The length of a later parameter changes the size of an earlier one. */
#include <stdio.h>
static void f(int n, int (*p)[n], int (*q)[++n]) {
  (void)q;
  for (int j = 0; j < 2; j++) p[1][j] = 1;
  for (int j = 0; j < 2; j++) ((int *)p)[n + j] = 2;
}
int main(void) {
  int a[3][2] = {{0}};
  f(2, a, 0);
  printf("%d %d %d\n", a[1][0], a[1][1], a[2][0]);
  return 0;
}
