/* The system header sends `cbrt` to a function with an effect.
   cc: gcc -isystem include
*/
#include <stdio.h>
#include <counted_root.h>
int calls;
double counted_cbrt(double x) { return calls++, x; }
void f(double *y, double x) {
  *y = cbrt(x);
  *y = 2;
}
int main(void) {
  double y;
  f(&y, 8);
  printf("%d\n", calls);
}
