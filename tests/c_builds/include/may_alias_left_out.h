typedef int T;
typedef signed (T) __attribute__((may_alias));
