/* A name that a condition tests gets no guard if it also has an unconditional declaration.
   or: gcc -Db=a
*/
int printf(const char *, ...);
int a[16];
int b[16];
#ifdef b
int in_place;
#endif
void f(int n) {
  a[0] = 1;
  a[1] = b[0];
  a[0] = 2;
}
int main(void) { f(5); for (int i = 0; i < 16; i++) printf("%d", a[i]); printf("\n"); return 0; }
