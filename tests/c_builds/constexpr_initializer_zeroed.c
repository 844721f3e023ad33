/* A `constexpr` local that only gives an array its length has its initializer replaced by 0.
   cc: clang-22 -std=c23
*/
int printf(const char *, ...);
int f(void) {
  constexpr int j = 4;
  constexpr int k = j * 2;
  char t[k + 1];
  return sizeof t;
}
int main(void) {
  printf("%d\n", f());
}
