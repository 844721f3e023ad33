/* A macro that is empty by default is set to a pragma that packs a later record.
   or: gcc -DPACK=_Pragma("pack(1)")
*/
int printf(const char *, ...);
int a[16];
#ifndef PACK
#define PACK
#endif
PACK
struct one { char c; };
struct s { char c; int x; };
void f(int n) {
  for (int i = 0; i < 16; i++) a[i] = 1;
  for (int i = 0; i < (int)sizeof(struct s); i++) a[i] = 2;
}
int main(void) { f(5); for (int i = 0; i < 16; i++) printf("%d", a[i]); printf("\n"); return 0; }
