/* Assembly inside a function makes an alias, and only that at file scope is searched.
   cc: gcc
*/
int printf(const char*,...);
int a[1];
extern int b[1];
void g(void) { __asm__(".set b, a"); }
int r;
void f(void) {
  a[0] = 1;
  r = b[0];
  a[0] = 2;
}
int main(void) { f(); printf("%d\n", r); }
