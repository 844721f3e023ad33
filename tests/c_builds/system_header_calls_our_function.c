/* The system header needs more of `hook` than `main` does.
   cc: gcc -isystem include
*/
#include <stdio.h>
#include <hook.h>
static void hook(int *out) {
  for (int i = 0; i < 64; i++)
    out[i] = i + 1;
}
int main(void) {
  int some[64];
  hook(some);
  printf("%d\n", some[1]);
}
