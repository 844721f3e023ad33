/* A switch chooses a `_Pragma` that packs records.
   other: gcc -DX
*/
int printf(const char *, ...);
#ifdef X
_Pragma("pack(1)")
#endif
    int z;
struct S {
  char c;
  int x;
};
void f(int *a) {
  a[8] = 1;
  a[sizeof(struct S)] = 2;
}
int main(void) {
  int a[16] = {0};
  f(a);
  printf("%d %d %d\n", a[1], a[4], a[8]);
}
