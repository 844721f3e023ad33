/* `calloc` becomes `__builtin_malloc`, which links to a static `malloc` of the file.
   cc: gcc
*/
int printf(const char*,...);
void *calloc(unsigned long, unsigned long);
void free(void *);
int count, o[4];
static int malloc(int x) { return count += x; }
void f(void) {
  int *p = calloc(4, sizeof(int));
  for (int i = 0; i < 4; i++) p[i] = i;
  for (int i = 0; i < 4; i++) o[i] = p[3 - i];
  free(p);
}
int main(void) { malloc(1); f(); printf("%d %d\n", o[0], count); }
