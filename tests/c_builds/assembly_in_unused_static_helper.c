/* An unused helper of a system header has assembly that makes an alias.
   cc: gcc -isystem include
*/
int printf(const char *, ...);
#include <assembly_in_unused_static_helper.h>
int first[2], seen;
void f(void) {
  first[0] = 1;
  seen = second[0];
  first[0] = 2;
}
int main(void) { f(); printf("%d\n", seen); }
