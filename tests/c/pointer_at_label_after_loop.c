// At the label, the pointer has another object than after the loop.
// expect: unchanged
// flags: --autodetect
#include <stdio.h>
int f(int n, const int *key, int *c) {
  int spare, *p = &spare;
  for (int i = 0; i < n; i++) {
    p = c + i;
    if (key[i]) goto hit;
    p = &spare;
  }
  *p = 1;
  return *p;
hit:
  *p = n;
  return 0;
}
int main(void) {
  int key[3] = {0, 1, 0}, c[3] = {0};
  f(3, key, c);
  printf("%d\n", c[1]);
}
