/* A further enumerator makes the type signed.
   other: gcc -DWITH_ERROR
*/
enum state { IDLE, BUSY
#ifdef WITH_ERROR
 , FAILED = -1
#endif
};
void f(int *a, int n) {
  enum state s = (enum state)-1;
  a[0] = 1;
  if (s > 0) a[0] = 2;
}
#include "include/main.h"
