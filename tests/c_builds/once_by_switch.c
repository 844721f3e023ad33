/* `#pragma once` counts as local, so the conditional that chooses it is not guarded.
   cc: gcc
   or: gcc -DMANY
*/
int printf(const char *, ...);
int a[9], k;
#include "include/once_by_switch.h"
#include "include/once_by_switch.h"
void f(void) {
  a[K(k)] = 1;
  a[k] = 2;
}

int main(void) { f(); printf("%d %d %d\n", a[0], a[1], a[2]); return 0; }
