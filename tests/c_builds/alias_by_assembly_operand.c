/* Assembly names an object through an operand, and only the strings before the colon are searched for second names.
   cc: gcc -fno-pie -no-pie
*/
#include <stdio.h>
int a[4], r[4];
extern int b[4];
void g(void) { __asm__(".set b,%c0" : : "i"(a)); }
void f(int n) {
  for (int i = 0; i < n; i++) a[i] = 1;
  for (int i = 0; i < n; i++) r[i] = b[i];
  for (int i = 0; i < n; i++) a[i] = 2;
}
int main(void) { f(4); printf("%d\n", r[0]); return 0; }
