static inline int pick(int x) { return 1; }
static inline int __attribute__((overloadable)) (pick)(long x) { return 2; }
