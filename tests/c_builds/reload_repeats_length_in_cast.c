/* The new text loads a bound again with the words of the input, and so repeats the step in the length of a cast.
*/
#include <stdio.h>

int count;

void f(int *restrict out, int *restrict m) {
  int k = (*(int (*)[++count])m)[0] + 1;
  for (int i = 0; i < k; i++)
    out[i] = 1;
  for (int i = 0; i < k - 1; i++)
    out[i] = 2;
}

int main(void) {
  int out[4] = {0}, m[1] = {3};
  f(out, m);
  printf("%d %d\n", count, out[3]);
  return 0;
}
