/* The pragma that packs records is the argument of a macro.
   other: gcc -DX
*/
#define DO(x) _Pragma(#x)
#ifdef X
#define BEGIN DO(pack(1))
#else
#define BEGIN
#endif
BEGIN
struct o {
  int z;
};
struct s {
  char p;
  int q;
};
void f(int *a, int n) {
  a[8] = 1;
  a[sizeof(struct s)] = 2;
}
#include "include/main.h"
