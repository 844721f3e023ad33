/* The format spells its percent sign as an escape.
*/
int printf(const char *, ...);
#include <stdio.h>
int main(void) {
  int b[1];
  void *p;
  FILE *t = tmpfile();
  fprintf(t, "\045p", (void *)b);
  rewind(t);
  fscanf(t, "%p", &p);
  b[0] = 0;
  b[0] = 7;
  printf("%d\n", *(int *)p);
}
