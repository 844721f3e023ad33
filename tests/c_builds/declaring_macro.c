/* A macro declares an array, with its own semicolon.
   flags: -DLEN=8
   other: gcc -DLEN=4
*/
#define TABLE(name, n) int name[n];
TABLE(tab, LEN)
void f(int *a, int n) {
  for (int i = 0; i < 8; i++) a[i] = 1;
  __builtin_memcpy(a, tab, sizeof tab);
}
#include "include/main.h"
