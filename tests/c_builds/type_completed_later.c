/* The sizes of the types are not yet known. */
#include <stdio.h>
#include <string.h>
struct block;
typedef int row[];
extern row pool;
static void narrowed(struct block *p, int n) {
  memset(p, 0, 16 * sizeof(int));
  for (int i = 0; i < 4; i++) ((int *)p)[i] = n;
}
static void tested(struct block *p, int n, int *a) {
  int *q = (int *)p;
  for (int i = 0; i < n; i++) q[i] = 0;
  for (int i = 0; i < n; i++) q[i] = a[i];
}
static void tested_variable(int n, int *a) {
  for (int i = 0; i < n; i++) pool[i] = 0;
  for (int i = 0; i < n; i++) pool[i] = a[i];
}
struct block {
  int x;
};
int pool[16];
int main(void) {
  static struct block b[16];
  int a[2] = {5, 6};
  narrowed(b, 3);
  tested(b, 2, a);
  tested_variable(2, a);
  printf("%d %d %d\n", b[1].x, b[3].x, pool[1]);
  return 0;
}
