// Each call evaluates the length anew.
// expect: unchanged
// flags: --autodetect
#include <stdio.h>
#include <string.h>
static size_t bytes(int k) { return sizeof(char[k]); }
void f(int n, int m, char *c) {
  memset(c, '1', bytes(n));
  memset(c, '2', bytes(m));
}
int main(void) {
  char c[] = "00000000";
  f(6, 2, c);
  puts(c);
}
