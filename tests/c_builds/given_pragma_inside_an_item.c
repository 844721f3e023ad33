/* An empty macro from the command line stands inside another declaration, and is set to a pragma that packs a later record.
   flags: -DPACK=
   or: gcc -DPACK=_Pragma("pack(1)")
*/
int printf(const char *, ...);
int a[16];
void g(void) { PACK }
struct s { char c; int x; };
void f(int n) {
  for (int i = 0; i < 16; i++) a[i] = 1;
  for (int i = 0; i < (int)sizeof(struct s); i++) a[i] = 2;
}
int main(void) { f(5); for (int i = 0; i < 16; i++) printf("%d", a[i]); printf("\n"); return 0; }
