/* A splice divides the name of a macro.
   flags: -DNN=4
   or: gcc -DNN=3
*/
int printf(const char *, ...);
void f(int *a) {
  a[4] = 1;
  a[N\
N] = 2;
}
int main(void) { int a[16] = {0}; f(a); printf("%d %d %d\n", a[1], a[4], a[8]); }
