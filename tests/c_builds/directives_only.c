/* The flag keeps `-E` from expanding macros, so a macro is read as the variable of its name.
   cc: gcc -fdirectives-only
*/
int x[1], y[1], r;
#define y x
void g(int n) { x[0] = n; r = y[0]; x[0] = 2; }
int main(void) { g(7); return r; }
