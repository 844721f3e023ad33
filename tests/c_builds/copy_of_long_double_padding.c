/* An assignment of a long double is taken to copy all 16 bytes, so the later memcpy goes, and the last 6 bytes are not copied.
   cc: gcc
*/
#include <stdio.h>
#include <string.h>
long double a[2], b[2], t[2];
void f(void) {
  for (int i = 0; i < 2; i++) a[i] = b[i];
  t[0] = a[0];
  t[1] = a[1];
  memcpy(a, b, sizeof a);
}
int main(void) { memset(b, 0x81, sizeof b); f(); printf("%d\n", !memcmp(a, b, sizeof a)); return 0; }
