/* A system header makes an alias with `[[gnu::alias]]`.
   cc: gcc -std=c2x -isystem include
*/
int printf(const char *, ...);
#include <scoped_attribute_alias.h>
int first[2], seen;
void f(void) {
  first[0] = 1;
  seen = second[0];
  first[0] = 2;
}
int main(void) { f(); printf("%d\n", seen); }
