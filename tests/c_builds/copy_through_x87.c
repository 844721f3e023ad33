/* A float assignment is taken to copy bits, but x87 quiets a signalling NaN, so the later memcpy is not redundant.
   cc: gcc -m32
*/
int printf(const char *, ...);
float a[1], b[1], t;
void f(void) {
  a[0] = b[0];
  t = a[0];
  __builtin_memcpy(a, b, sizeof a);
}
int main(void) {
  unsigned u = 0x7fa00001;
  __builtin_memcpy(b, &u, 4); f(); __builtin_memcpy(&u, a, 4);
  printf("%x\n", u);
  return 0;
}
