/* The braces of a record come from macros, so its members count as unrelated items.
   cc: gcc
   flags: -DN=8
   or: gcc -DN=4
*/
int printf(const char *, ...);
int a[16];
#define BEGIN typedef struct {
#define END(x) } x
BEGIN char c[N]; char d; END(S);
void f(int n) {
  int i;
  for (i = 0; i < 16; i++) a[i] = 1;
  for (i = 0; i < (int)(sizeof(S)); i++) a[i] = 2;
}
int main(void) { int k; f(3); for (k = 0; k < 16; k++) printf("%d ", a[k]); printf("\n"); return 0; }
