/* A store to a string literal is taken to be dead, although a flag makes literals writable.
   cc: clang-22 -fwritable-strings
*/
int printf(const char *, ...);
char *f(void) {
  char *p = "abc";
  p[0] = 'x';
  return p;
}
int main(void) { printf("%s\n", f()); }
