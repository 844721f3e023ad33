/* `RECORD(S) {` is taken for a function, so the macros in its braces are not followed.
   cc: gcc
   flags: -DN=8
   or: gcc -DN=4
*/
int printf(const char *, ...);
int a[16];
#define RECORD(x) struct x
RECORD(S) { char c[N]; };
void f(int n) {
  int i;
  for (i = 0; i < 16; i++) a[i] = 1;
  for (i = 0; i < (int)(sizeof(struct S)); i++) a[i] = 2;
}
int main(void) { int k; f(3); for (k = 0; k < 16; k++) printf("%d ", a[k]); printf("\n"); return 0; }
