/* The check of a macro at the top of the file is dropped, because one with the same words stands after its `#undef`.
   or: gcc -D__id(x)=(x-2)
*/
int printf(const char *, ...);
int a[16];
#ifndef __id
#define __id(x) (x)
#endif
static int lim(int k) { return __id(k); }
#undef __id
void f(int n) {
  for (int i = 0; i < 16; i++) a[i] = 1;
  for (int i = 0; i < lim(n); i++) a[i] = 2;
}
int main(void) { f(5); for (int i = 0; i < 16; i++) printf("%d", a[i]); printf("\n"); return 0; }
