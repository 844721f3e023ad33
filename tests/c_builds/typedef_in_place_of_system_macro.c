/* A skipped typedef declares a name that is a system macro in this build, so its conditional is not guarded.
   cc: gcc
   flags: -DHAVE_STDBOOL_H
   or: gcc
*/
int printf(const char *, ...);
int a[16];
#ifdef HAVE_STDBOOL_H
#include <stdbool.h>
#else
typedef int bool;
#endif
void f(int n) {
  int i;
bool b = n; a[0] = 7; if (b <= 1) a[0] = 2;
  for (i = 0; i < 16; i++) a[i] = 1;
  for (i = 0; i < (int)(8 / sizeof(bool)); i++) a[i] = 2;
}
int main(void) { int k; f(3); for (k = 0; k < 16; k++) printf("%d ", a[k]); printf("\n"); return 0; }
