/* gcc warns of the semicolon, and makes the alias.
   cc: gcc
*/
int printf(const char *, ...);
int first[2], seen;
extern int second[2];
#pragma weak second = first;
void f(void) {
  first[0] = 1;
  seen = second[0];
  first[0] = 2;
}
int main(void) { f(); printf("%d\n", seen); }
