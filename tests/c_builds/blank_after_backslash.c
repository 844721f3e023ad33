/* A backslash continues a comment across a blank. */
void f(int *a, int n) {
  for (int i = 0; i < 8; i++) {
    a[i] = 1;
    // old: \ 
    a[i] = 5;
    a[i + 8] = 3;
  }
  for (int i = 0; i < 4; i++) a[i] = 2;
}
#include "include/main.h"
