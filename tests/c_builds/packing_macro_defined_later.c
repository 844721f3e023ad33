/* A macro uses a packing macro that is scanned after it, so it is not known to reach far.
   cc: gcc
   or: gcc -DX
*/
int printf(const char *, ...);
int a[16];
#define BEGIN_PACKED DO_PACK
#define DO_PACK _Pragma("pack(1)")
#ifdef X
BEGIN_PACKED
#endif
int unrelated;
struct S{char c;int d;};
void f(int n) {
  int i;
  for (i = 0; i < 16; i++) a[i] = 1;
  for (i = 0; i < (int)(sizeof(struct S)); i++) a[i] = 2;
}
int main(void) { int k; f(3); for (k = 0; k < 16; k++) printf("%d ", a[k]); printf("\n"); return 0; }
