/* A dead store holds the first mention of `struct T`, which declares it; without it the two inner mentions are different types.
   cc: gcc -std=gnu11
*/
#include <stdio.h>
int f(int *a) {
  a[0] = sizeof(struct T *);
  a[0] = 2;
  return _Generic(({ (struct T *)0; }), __typeof__(({ (struct T *)0; })): 1, default: 0);
}
int main(void) {
  int a[1];
  printf("%d\n", f(a));
  return 0;
}
