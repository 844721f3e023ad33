/* gcc ignores `[[gnu::const]]` after the result's type, but the function is taken to be `const`.
   cc: gcc -std=c2x
*/
int c, r;
int [[gnu::const]] next(void);
void g(void) { r = next(); r = next(); }
int next(void) { return ++c; }
int main(void) { g(); return r; }
