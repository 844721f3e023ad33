/* A helper of the system header, which nothing calls, makes `second` a name of `first`.
   cc: gcc -isystem include
*/
#include <stdio.h>
#include <inner_name.h>
int first[2], seen;
void f(void) {
  first[0] = 1;
  seen = second[0];
  first[0] = 2;
}
int main(void) {
  f();
  printf("%d\n", seen);
}
