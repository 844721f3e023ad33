/* Only another build's macro asks for its line.
   other: gcc -DDEBUG
*/
#ifdef DEBUG
#define LOG(p) ((p)[1] = __LINE__)
#else
#define LOG(p)
#endif
void k(int *a) {
  a[0] = 1;
  a[0] = 2;
}
void f(int *a, int n) {
  k(a);
  LOG(a);
}
#include "include/main.h"
