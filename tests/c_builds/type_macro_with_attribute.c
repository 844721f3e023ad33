/* The guard of a type macro cannot see `packed`, `aligned` or `cleanup` in its other definition.
   cc: gcc
   or: gcc -DX
*/
int printf(const char *, ...);
int a[16];
#ifdef X
#define T int __attribute__((packed))
#else
#define T int
#endif
struct S { char c; T x; };
void f(int n) {
  int i;
  for (i = 0; i < 16; i++) a[i] = 1;
  for (i = 0; i < (int)(sizeof(struct S)); i++) a[i] = 2;
}
int main(void) { int k; f(3); for (k = 0; k < 16; k++) printf("%d ", a[k]); printf("\n"); return 0; }
