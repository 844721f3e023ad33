/* C whose types, constants or layouts are easy to get wrong. It needs no header, so any target takes it. */
#define C23 (__STDC_VERSION__ >= 202311L)

struct padded { char c; double d; short s; long long q; long double e; void *p; } padded;
struct nested { char c; struct { short a; union { int i; char b[5]; }; }; struct padded p[2]; } nested;
struct flexible { char c; long tail[]; } *flexible;
struct empty_tail { short s; int none[0]; } empty_tail;
union mixed { char c[7]; int i; } mixed;
struct __attribute__((packed)) tight { char c; long l; short s __attribute__((aligned(2))); } tight;
struct tight_after { char c; int i; } __attribute__((packed, aligned(4))) tight_after;
struct tight_field { char c; long l __attribute__((packed)); _Alignas(8) char d; _Alignas(long) char e; } tight_field;
typedef int wide_int __attribute__((aligned(16)));
typedef long loose_long __attribute__((aligned(1)));
struct by_typedef { char c; wide_int w; char d; loose_long l; } by_typedef;
struct __attribute__((packed)) tight_typedef { char c; wide_int w; } tight_typedef;
#pragma pack(push, 2)
struct pushed { char c; long l; char d; int i __attribute__((aligned(8))); } pushed;
#pragma pack(1)
struct repacked { char c; long l; } repacked;
#pragma pack(pop)
struct popped { char c; long l; } popped;
struct bits { unsigned a : 3, b : 14; signed char c : 7; int : 0; unsigned long d : 9; _Bool e : 1; char f; } bits;
struct straddling { char c; long long a : 30, b : 15; short s : 9; unsigned full : sizeof(int) * 8; } straddling;
struct unnamed { char c; long : 3; char d; } unnamed;
struct zero_width { char c; long : 0; char d; } zero_width;
struct __attribute__((packed)) tight_bits { char c : 5; int i : 13; char d : 7; short s; } tight_bits;
union bit_union { char c; long l : 17; } bit_union;
struct unusual { char c; _Complex double z; _Atomic int i; _Bool b; } unusual;
typedef float vector __attribute__((vector_size(16)));
typedef int one_byte __attribute__((mode(QI)));
struct holds_opaque { char c; vector v; one_byte b; } holds_opaque;

enum small { ZERO, ONE, FIVE = ONE + 4, SIX } small;
enum negative { BELOW = -1, ABOVE } negative;
enum large { LOW = 1, HIGH = 0x100000000 } large;
enum top_bit { FIRST = 1, TOP = 0x80000000 } top_bit;
enum __attribute__((packed)) tiny { TINY = 200 } tiny;

int sized[] = { 1, [7] = 2, 3 }, ranged[] = { [2 ... 5] = 1 };
int elided[][2] = { 1, 2, 3, { 4 }, 5 };
struct point { int x, y[2]; } points[] = { 1, 2, 3, { 4 }, [3].y[1] = 5, 6 };
char text[] = "a\n\x41\101\u00e9" "z", braced[] = { "abc" }, rows[][4] = { "ab", "cd", 'e' };
__WCHAR_TYPE__ wide[] = L"é" "b";
extern int completed[];
int completed[3];
int (*(*table)[3])(void);
char folded[(int)2.9 + (1 ? 2 : 1 / 0) + (-1 < 0u) + sizeof(struct point)];

typedef short T;
long shadows(long T) { return T * 2; }
void scopes(void)
{
    T a = 1;
    { float T = 2; T * a; }
    { typedef double a; a b = 1; b + 1; }
    for (; a;) { char T; sizeof(T); }
    { enum { T = 9 }; (T) - 1; }
    { struct point { char only; } p; sizeof p; T T; sizeof(T); }
    (T) - 1;
T:  sizeof(struct point);
#if __STDC_VERSION__ >= 199901L
    for (long T = 0; T < 2; T++) T * a;
    if (sizeof(enum { ONE = 7 })) a = ONE;
    a = ONE;
#endif
}

void arithmetic(char c, unsigned char uc, unsigned short us, unsigned u, long l, unsigned long ul, long long q, float f)
{
    c + c; uc * us; -us; ~uc; u + l; ul + q; l < u; c << q; q >> c; f + q; f * 1.0; f * 1.0f; 1.0L + f; !f; f && c;
    c += f; us++; --uc; u <<= q; l %= u; c ? uc : u; c ? f : 1; (c, f);
    2147483647; 2147483648; 0x80000000; 0xFFFF; 32768; 4294967296; 1ul; 1ll; 0777; 0b101; 0x1p3; 1e3f; 0xe;
    'a'; '\377'; L'x'; '\0'; -1 / 2; -7 % 3; -1 >> 1; 1u - 2; (unsigned char)300; (_Bool)2; ~0ul;
    bits.a + 1; bits.a - bits.d; -bits.e; straddling.full + 1; straddling.a + 1; (bits.a = 1) + 1; bits.b++ + 1;
    bits.a < 0; bits.c *= 2;
    small + 1; negative + 1; large + 1; tiny + 1; SIX; BELOW; LOW; HIGH; FIRST; TOP; TINY; sizeof(enum large);
    sizeof(c + 1); sizeof "abc"; sizeof __func__; _Alignof(double); __alignof__(short); _Alignof(struct padded);
    __builtin_offsetof(struct nested, p[1].q); __builtin_offsetof(struct nested, b[2]);
    _Generic(l, int: 1.0, long: c, default: f); _Generic(&f, const float *: 1, default: 2L);
    __builtin_choose_expr(1, c, f); __builtin_types_compatible_p(T, short); __builtin_types_compatible_p(int[], int[2]);
    __builtin_nanf(""); __builtin_inf(); __builtin_huge_vall(); __builtin_expect(c, 0); __builtin_isnan(f);
    __builtin_bswap16(us); __builtin_bswap32(u); __builtin_bswap64(q); __builtin_popcountl(l); __builtin_fabsf(f);
    __builtin_memcpy(&c, &uc, 1); __builtin_alloca(1); __builtin_lround(f); unusual.z * unusual.z; unusual.i + 1;
    (l ?: f); ({ c; });
}

struct point made(void);
void pointers(int n, const int *p, volatile void *v, double m[n][n + 1], const struct nested *s, int g(int))
{
    float local[n][3];
    __typeof__(local) *same = &local;
    __auto_type inferred = m + 1;
    p + 1; 1 + p; p - p; n[p]; &p[1]; &*p; n ? p : 0; n ? p : v; n ? (void *)0 : p; p == 0;
    m[1]; m[1][2]; *m; &m; local[0]; &local; sizeof local; sizeof local[0]; sizeof(int[n]); (*same)[0]; inferred;
    s->p; s->p[1].d; s->b; s->i; &s->a; flexible->tail; made().y[1]; g(1); (*g)(1); (*table)[0](); "abc"[1];
    (char (*)[n])v; (int[]){ 1, 2 }[n];
    if (n) __asm__("" : "+r"(n)); else <% local<:0:><:0:> = 1; %>
}

#if C23
constexpr int FOUR = 4;
enum fixed : unsigned char { NEAR = 1, NEXT } fixed;
struct modern { bool b; alignas(8) char c; [[maybe_unused]] float f[FOUR]; } modern;
static_assert(true);
#ifndef __MSP430__
thread_local
#endif
int per_thread;
[[nodiscard]] int c23(int, volatile bool flag)
{
    auto copy = flag;
    typeof_unqual(flag) plain = false;
    int zero[2] = {};
    1'000'000; 0xF'F; u8'a'; u8"a"; true; NEXT; fixed + 1; FOUR * 2; copy; plain; alignof(long); zero;
    switch (flag) { case 0: [[fallthrough]]; default: }
    return per_thread;
}
#else
int bool, true, nullptr;
old_style(a, b, c) char *c; float a; { register d = b; return a + b + *c + d + undeclared(a) + bool; }
#endif
