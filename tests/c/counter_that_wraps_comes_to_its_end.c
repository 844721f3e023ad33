// With `head > tail` these loops do end.
// expect: changed
// flags: --autodetect
#include <stdio.h>
__attribute__((noinline)) void f(unsigned head, unsigned tail, int *c) {
  int k = 0;
  for (unsigned u = head; u != tail; u++) c[k++] = 1;
  c[0] = 2;
}
__attribute__((noinline)) void g(unsigned char head, unsigned char tail, int *c) {
  int *p = c;
  for (unsigned char u = head; u != tail; u++) *p++ = 1;
  for (int i = 0; i < 3; i++) c[i] = 2;
}
int main(void) {
  int c[8] = {0}, d[8] = {0};
  f(-3u, 3, c);
  g(253, 3, d);
  for (int i = 0; i < 8; i++) printf("%d", c[i]);
  putchar(' ');
  for (int i = 0; i < 8; i++) printf("%d", d[i]);
  puts("");
}
