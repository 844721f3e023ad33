// The counter has a name that the model likes for its own iterators.
// expect: changed
// flags: --autodetect
#include <stdio.h>
void f(const int *b, int *restrict c) {
  for (int i = 0; i < 8; i++) c[i] = 7;
  for (int index_0_ = 0; index_0_ < 4; index_0_++)
    if (b[index_0_]) { c[index_0_ + 1] = 1; c[index_0_ + 1] = 2; }
}
int main(void) {
  int b[4] = {0}, c[8] = {0};
  f(b, c);
  for (int i = 0; i < 8; i++) printf("%d", c[i]);
  puts("");
}
