/* A cleanup function runs where its loop ends. */
int g[8], seen;
static void look(int *p) { seen = g[0]; }
void f(int *a, int n) {
  int i = 0;
  for (int c __attribute__((cleanup(look))) = 0; i < 8; i++) g[i] = 1;
  for (i = 0; i < 8; i++) g[i] = 2;
  a[0] = seen;
}
#include "include/main.h"
