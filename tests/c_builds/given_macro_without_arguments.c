/* The guard never tries a variadic macro without arguments, where `__VA_OPT__` makes it differ.
   flags: -DLEN(...)=(4+4)
   or: gcc -DLEN(...)=(__VA_OPT__(4)+4)
*/
int printf(const char *, ...);
int a[16];

void f(int n) {
  for (int i = 0; i < 16; i++) a[i] = 1;
  for (int i = 0; i < (int)(LEN()); i++) a[i] = 2;
}
int main(void) { f(5); for (int i = 0; i < 16; i++) printf("%d", a[i]); printf("\n"); return 0; }
