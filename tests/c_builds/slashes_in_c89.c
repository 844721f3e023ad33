/* In C89, two slashes and a star are a division and a comment.
   cc: gcc -std=c89
*/
void f(int *a, int n) {
  a[0] = 1; a[1] = 8 //* half */ 2; a[2] = a[0];
  a[0] = 2; a[1] = 3;
}
#include "include/main.h"
