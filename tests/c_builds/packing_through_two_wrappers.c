/* The argument of a `pack` pragma behind two wrappers is not guarded.
   cc: gcc
   flags: -DN=4
   or: gcc -DN=1
*/
int printf(const char *, ...);
int a[16];
#define PRAGMA(x) _Pragma(#x)
#define XP(x) PRAGMA(x)
XP(pack(N))
int unrelated;
struct S{char c;int d;};
void f(int n) {
  int i;
  for (i = 0; i < 16; i++) a[i] = 1;
  for (i = 0; i < (int)(sizeof(struct S)); i++) a[i] = 2;
}
int main(void) { int k; f(3); for (k = 0; k < 16; k++) printf("%d ", a[k]); printf("\n"); return 0; }
