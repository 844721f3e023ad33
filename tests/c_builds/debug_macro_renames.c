/* A macro for debugging renames `memset`.
   other: gcc -D_DEBUG
*/
#include <string.h>
int sets;
void *counted_memset(void *p, int c, size_t n) { sets++; return memset(p, c, n); }
#ifdef _DEBUG
#define memset counted_memset
#endif
void f(int *a, int n) {
  memset(a, 0, 4 * sizeof *a);
  for (int i = 0; i < 4; i++) a[i] = sets;
}
#include "include/main.h"
