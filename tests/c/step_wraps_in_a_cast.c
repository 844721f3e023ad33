// A cast makes the counter wrap around.
// expect: unchanged
// flags: --autodetect
#include <stdio.h>
__attribute__((weak)) void f(int head, int tail, int *c) {
  int k = 0;
  for (int i = head; i != tail; i = (unsigned char)(i + 1)) c[k++] = 1;
  for (int j = 0; j < 2; j++) c[j] = 2;
}
int main(void) {
  int c[8] = {0};
  f(253, 3, c);
  for (int i = 0; i < 8; i++) printf("%d", c[i]);
  puts("");
}
