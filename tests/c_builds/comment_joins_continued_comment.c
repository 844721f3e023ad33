/* In a split loop, the comment of a removed statement is put on the last line of a continued `//` comment.
   Its opening is lost there, so its second line becomes code.
   cc: gcc
*/
int printf(const char *, ...);
int a[16], b[16], c, d;
void f(int n) {
  for (int i = 0; i < n; i++) {
    b[i] = 1; // one \
    two
    c = 1; /* was:
    d++; // */
    a[i] = 2;
  }
  c = 3;
  for (int i = 0; i < n; i += 2) a[i] = 0;
}
int main(void) {
  f(8);
  printf("%d\n", d);
  return 0;
}
