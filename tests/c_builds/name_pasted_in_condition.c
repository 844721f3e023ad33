/* A condition pastes the name of its switch.
   other: gcc -DUSE_KEEP=1
*/
#define USES(x) USE_##x
void f(int *a, int n) {
  for (int i = 0; i < n; i++) a[i] = 1;
#if !USES(KEEP)
  for (int i = 0; i < n; i++) a[i] = 2;
#endif
}
#include "include/main.h"
