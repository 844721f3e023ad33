/* A splice divides the name of a directive.
   or: gcc -DX
*/
int printf(const char *, ...);
void f(int *a) {
  a[0] = 1;
#if\
def X
  a[1] = a[0];
#endif
  a[0] = 2;
}
int main(void) { int a[16] = {0}; f(a); printf("%d %d %d\n", a[1], a[4], a[8]); }
