/* `__builtin_free` counts as the library's, though it calls the `free` that the file defines.
   cc: gcc
*/
int printf(const char *, ...);
void *malloc(__SIZE_TYPE__);
int seen;
void free(void *p) { if (p && !seen) seen = ((int *)p)[2]; }
void f(void) {
  int *t = malloc(40);
  for (int i = 0; i < 9; i++) t[i] = i;
  __builtin_free(t);
}
int main(void) { f(); printf("%d\n", seen); return 0; }
