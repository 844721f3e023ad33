/* A declaration after a label keeps its scope. */
#include <stdio.h>
int f(int mode, const int *b) {
  switch (mode) {
  case 0:
    int x = b[0];
    x = b[1];
    return x;
  }
  return 0;
}
int main(void) {
  int b[2] = {1, 2};
  printf("%d\n", f(0, b));
}
