#define AT(i) (2 * (i))
