/* A macro that stands for its own name has the same text in the guard as one with parameters.
   flags: -Dlim=lim
   or: gcc -Dlim(x)=2
*/
int printf(const char *, ...);
int a[16];
static int (lim)(int k) { return k; }
void f(int n) {
  for (int i = 0; i < 16; i++) a[i] = 1;
  for (int i = 0; i < lim(n); i++) a[i] = 2;
}
int main(void) { f(5); for (int i = 0; i < 16; i++) printf("%d", a[i]); printf("\n"); return 0; }
