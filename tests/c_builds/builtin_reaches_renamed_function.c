/* The new text calls __builtin_malloc, whose symbol an assembler name has given to a static function of the file.
   cc: gcc
*/
#include <stdio.h>
void *calloc(unsigned long, unsigned long);
void free(void *);
static int own(int x) __asm__("malloc");
static int own(int x) { return 0; }
int f(int n) {
  int *a = calloc(8, 4);
  for (int i = 0; i < 8; i++) a[i] = i;
  int r = a[n];
  free(a);
  return r;
}
int main(void) { printf("%d\n", f(4) + own(1)); return 0; }
