typedef int cell;
extern cell (second)[2] __asm__("first");
