/* The guard for the file scope stands in the last function's branch, so a build that skips that branch is not checked.
   or: gcc -DX
*/
int printf(const char *, ...);
static int s;
void put(void) { s = 1; }
#ifdef X
int main(void) {
  put();
  printf("%d\n", s);
}
#else
int main(void) { put(); }
#endif
