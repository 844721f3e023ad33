/* The address of a character array leaves through `%p`. */
#include <stdio.h>
void f(int *a, int n) {
  char b[8], s[40];
  void *q;
  b[0] = 0;
  FILE *o = fmemopen(s, 40, "w");
  fprintf(o, "%p", b);
  fclose(o);
  b[0] = n;
  sscanf(s, "%p", &q);
  a[0] = *(char *)q;
}
#include "include/main.h"
