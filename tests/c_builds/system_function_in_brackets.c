/* The system header declares `narrow` with its name in brackets. Without that, it would return an `int`.
   cc: gcc -isystem include
*/
#include <stdio.h>
#include <bracketed.h>
int a[4];
void g(void) {
  a[0] = 5;
  a[sizeof(narrow()) % 4] = 7;
}
int main(void) {
  g();
  printf("%d %d\n", a[0], a[2]);
}
