/* Escapes in assembly are not decoded, so "\tb" names `tb` and not `b`.
   cc: gcc
*/
int printf(const char*,...);
int a[1];
extern int b[1];
__asm__(".set\tb, a");
int r;
void f(void) {
  a[0] = 1;
  r = b[0];
  a[0] = 2;
}
int main(void) { f(); printf("%d\n", r); }
