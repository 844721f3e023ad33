/* A splice divides the end of a comment.
   or: gcc -DX
*/
int printf(const char *, ...);
void f(int *a) {
  a[0] = 1; /* c *\
/
#ifdef X
  a[1] = a[0];
#endif
  /* d */
  a[0] = 2;
}
int main(void) { int a[2] = {0}; f(a); printf("%d\n", a[1]); }
