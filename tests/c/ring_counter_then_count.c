// A later loop says nothing about whether an earlier counter wraps.
// expect: changed
// flags: --autodetect
#include <stdio.h>
int f(unsigned char head, unsigned char tail, int *c) {
  int k = 0, sum = 0;
  for (unsigned char u = head; u != tail; u++) c[k++] = 1;
  c[0] = 2;
  for (int j = 0; j != k; j++) sum += c[j];
  return sum;
}
int main(void) {
  int c[8] = {0};
  printf("%d\n", f(253, 3, c));
}
