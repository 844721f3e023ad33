/* Clang puts -Wp, flags after those of its driver, so -fwrapv wins although -fno-wrapv is the later word.
   cc: clang-22 -Wp,-fwrapv -fno-wrapv
*/
#include <stdio.h>
int o[4];
void f(int n) {
  for (int i = 0; i < 4; i++) o[i] = 1;
  if (n + 1 > n)
    for (int i = 0; i < 4; i++) o[i] = 2;
}
int main(void) { f(2147483647); printf("%d\n", o[0]); return 0; }
