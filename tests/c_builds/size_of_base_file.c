/* gcc makes `__BASE_FILE__` "" for a pipe, which is not known as a file name, so its size is taken to be 1.
   cc: gcc
*/
int printf(const char *, ...);
int a[9], k;

void f(void) {
  a[0] = 7;
  if (sizeof(__BASE_FILE__) < 3)
    a[0] = 8;
}

int main(void) { f(); printf("%d %d %d\n", a[0], a[1], a[2]); return 0; }
