/* A system header renames an object whose type names a function.
   cc: gcc -isystem include
*/
int printf(const char *, ...);
#include <object_taken_for_library_variant.h>
int first[2], seen;
void f(void) {
  first[0] = 1;
  seen = second[0];
  first[0] = 2;
}
int main(void) { f(); printf("%d\n", seen); }
