/* A switch decides on a macro that packs records.
   other: gcc -DTIGHT
*/
#define PACK_BEGIN _Pragma("pack(1)")
#ifdef TIGHT
PACK_BEGIN
#endif
struct one { char c; };
struct rec { char c; int v; };
void f(int *a, int n) {
  for (int i = 0; i < 8; i++) a[i] = 1;
  for (int i = 0; i < (int)sizeof(struct rec); i++) a[i] = 2;
}
#include "include/main.h"
