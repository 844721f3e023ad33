/* Only the words after a bracket count as named by a pragma, so the declaration of `V` goes.
   cc: gcc -O1
*/
#include <stdio.h>
int a[8];
void f(int n) {
  const int V = 4;
  a[0] = V;
  a[0] = 1;
#pragma GCC unroll V
  for (int i = 0; i < n; i++) a[i]++;
}
int main(void) { f(8); printf("%d\n", a[0]); }
