/* gcc spells this name with escapes, but not in the string of the alias.
   cc: gcc
*/
int printf(const char *, ...);
static void größe(int *p) { for (int i = 0; i < 8; i++) p[i] = i; }
void other(int *) __attribute__((alias("größe")));
int f(void) { int t[8]; größe(t); return t[1]; }
int main(void) { int a[8] = {0}; other(a); printf("%d %d\n", f(), a[7]); }
