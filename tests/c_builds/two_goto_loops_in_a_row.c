/* The function is one region, and all of it is one run of statements that jump back.
   cc: gcc
*/
#include <stdio.h>
void f(int *a) {
first:
  if (a[0]--) goto first;
second:
  if (a[1]--) goto second;
}
int main(void) {
  int a[2] = {3, 4};
  f(a);
  printf("%d %d\n", a[0], a[1]);
}
