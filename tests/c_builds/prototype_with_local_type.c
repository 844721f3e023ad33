/* Two copies of the body would declare a function with two types. */
#include <stdio.h>
static void f(int n, int *c) {
  for (int i = 0; i < n; i++) {
    struct job *spare __attribute__((unused));
    int run(struct job *);
    int run(struct job *);
    c[i] = 1;
    c[i + 8] = sizeof run(NULL);
  }
  for (int i = 0; i < n - 1; i++) c[i] = 2;
}
int main(void) {
  int c[16];
  f(3, c);
  printf("%d %d\n", c[2], c[9]);
  return 0;
}
