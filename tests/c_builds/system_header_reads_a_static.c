/* Nothing names the destructor of the system header, but it runs, and reads `table`.
   cc: gcc -isystem include
*/
#include <stdio.h>
#include <destructor.h>
void fill(void) {
  for (int i = 0; i < 64; i++)
    table[i] = i;
}
int main(void) { fill(); }
