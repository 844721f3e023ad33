/* A header starts with a byte order mark.
   other: gcc -DSPREAD
*/
#include "include/marked.h"
void f(int *a, int n) {
  for (int i = 0; i < n; i++) a[i] = 1;
  for (int i = 0; i < n; i++) a[AT(i)] = 2;
}
#include "include/main.h"
