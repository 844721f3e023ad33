/* A given macro is checked by its full expansion at the top of the file, where a name in it has not been redefined yet.
   cc: gcc
   flags: -DOP=-
   or: gcc -DOP=B -DB=-
*/
int printf(const char *, ...);
#undef B
#define B +
void f(int *a) {
  a[1] = 7;
  a[2 OP 1] = 9;
}
int main(void) {
  int a[4] = {0};
  f(a);
  printf("%d %d %d\n", a[1], a[2], a[3]);
  return 0;
}
