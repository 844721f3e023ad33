/* The counter's last value is written in place of its name, so `i / 3.0` becomes `7 / 3.0`.
   gcc rounds that constant to a double. The input divides on the x87, and keeps more digits.
   cc: gcc -mfpmath=387
*/
#include <stdio.h>
double t[8], x = 7 / 3.0;
void f(void) {
  for (int i = 0; i < 8; i++)
    t[i] = i / 3.0 - x;
  for (int i = 0; i < 7; i++)
    t[i] = 0;
}
int main(void) {
  f();
  printf("%g\n", t[7]);
  return 0;
}
