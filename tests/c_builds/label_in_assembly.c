/* A second copy would define the symbol again. */
void f(int *restrict a, int n) {
  int t[8];
  for (int i = 0; i < 8; i++) { t[i] = i; __asm__ volatile("probe_here:"); }
  for (int i = 0; i < 4; i++) a[i] = t[i];
}
#include "include/main.h"
