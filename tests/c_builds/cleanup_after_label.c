/* A declaration after a label has a cleanup function.
   cc: gcc -std=c2x
*/
int g, seen;
static void look(int *p) { seen = g; }
void f(int *a, int n) {
  { start: int c __attribute__((cleanup(look))) = 0; g = 1; }
  g = 2;
  a[0] = seen;
}
#include "include/main.h"
