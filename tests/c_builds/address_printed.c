/* An address leaves through `%p`. */
#include <stdio.h>
void f(int *a, int n) {
  int buf[4]; void *p; FILE *t = tmpfile();
  fprintf(t, "%p", (void *)buf); rewind(t); fscanf(t, "%p", &p);
  for (int i = 0; i < 4; i++) buf[i] = 7;
  a[0] = *(int *)p;
}
#include "include/main.h"
