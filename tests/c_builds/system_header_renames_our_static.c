/* The destructor of the system header reads `table` under another name.
   cc: gcc -fno-toplevel-reorder -isystem include
*/
#include <stdio.h>
static int table[64];
#include <renamed.h>
void fill(void) {
  for (int i = 0; i < 64; i++)
    table[i] = i;
}
int main(void) { fill(); }
