/* The file declares `second` again, without the assembler name that the system header gives it.
   cc: gcc -isystem include
*/
#include <stdio.h>
#include <other_name.h>
extern int second[2];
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
