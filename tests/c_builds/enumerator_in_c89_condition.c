/* In C89 an `if` is no scope, so removing it also removes the enumerator that its condition declares for the block.
   cc: gcc -std=c89
*/
#include <stdio.h>
enum { E = 1 };
int f(int *a) {
  if (sizeof(enum { E = 5 }))
    a[0] = 1;
  a[0] = 2;
  return E;
}
int main(void) {
  int a[1];
  printf("%d\n", f(a));
  return 0;
}
