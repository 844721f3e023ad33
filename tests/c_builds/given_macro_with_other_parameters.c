/* A given macro is compared by one call, which does not tell its parameter lists apart.
   cc: gcc
   flags: -DLOG(...)=
   or: gcc -DLOG(l,...)=__VA_ARGS__
*/
int printf(const char *, ...);
int a[16];

void f(int n) {
  int i;
a[0]=1; LOG(0, a[1]=a[0]); a[0]=2;
}
int main(void) { int k; f(3); for (k = 0; k < 16; k++) printf("%d ", a[k]); printf("\n"); return 0; }
