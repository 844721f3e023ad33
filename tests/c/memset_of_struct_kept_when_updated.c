// The members are read before they are stored, and the padding is shown.
// expect: unchanged
// flags: --autodetect
#include <string.h>

#include "case.h"

struct { char tag; int length; } packet;

void kernel(int n, int *restrict a, int *restrict b)
{
  memset(&packet, 0x33, sizeof packet);
  packet.tag ^= (char)b[n];
  packet.length ^= a[n];
  show(&packet, sizeof packet);
}

int main(void) { return run_vectors(kernel); }
