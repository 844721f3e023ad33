/* A comment sign inside the header name of __has_include is lexed as a comment, which hides later conditionals.
   cc: gcc
   or: gcc -DX
*/
int printf(const char*,...);
int a[40], r;
#if __has_include(<a/*b>)
#endif
#ifdef X
#define W 4
#else
#define W 8
#endif
/* */
void f(int n) {
  int i;
  a[5] = 1;
  for (i = 0; i < (int)W; i++) a[i] = 2;
}

int main(void) { int i; f(2); for (i = 0; i < 12; i++) printf("%d ", a[i]); printf("r=%d\n", r); return 0; }
