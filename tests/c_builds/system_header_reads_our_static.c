/* The destructor of the system header reads a `static` that the file declares first.
   cc: gcc -isystem include
*/
#include <stdio.h>
static int table[64];
#include <destructor.h>
void fill(void) {
  for (int i = 0; i < 64; i++)
    table[i] = i;
}
int main(void) { fill(); }
