/* A trigraph continues a comment.
   cc: gcc -std=c99
*/
void f(int *a, int n) {
  for (int i = 0; i < 8; i++) {
    a[i] = 1;
    // really??/
    a[i] = 5;
    a[i + 8] = 3;
  }
  for (int i = 0; i < 4; i++) a[i] = 2;
}
#include "include/main.h"
