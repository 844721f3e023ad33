/* The string of an optimize pragma or attribute is searched without decoding its escapes.
   cc: gcc
*/
#include <stdio.h>
#pragma GCC optimize("wr\141pv")
int o[4];
void f(int n) {
  for (int i = 0; i < 4; i++) o[i] = 1;
  if (n + 1 > n)
    for (int i = 0; i < 4; i++) o[i] = 2;
}
int main(void) { f(2147483647); printf("%d\n", o[0]); return 0; }
