/* The system header spells the name with an escape.
   cc: gcc -isystem include
*/
#include <stdio.h>
static int café[64];
#include <accented.h>
void fill(void) {
  for (int i = 0; i < 64; i++)
    café[i] = i;
}
int main(void) { fill(); }
