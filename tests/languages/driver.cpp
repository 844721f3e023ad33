#include <array>
#include <stdexcept>
#include <vector>

#include "driver.h"

using Vector = std::vector<double>;
using Square = std::array<std::array<double, 64>, 64>;
struct Grid { int rows, cols; Vector v; };
extern "C" {
void raw(int, double *, const double *), crop(int, double *, const double *), arr(Square &, const Square &);
void vec_loop(int, Vector &, const Vector &), vec_fill(Vector &, const Vector &), restore(int, Vector &, Vector &);
void grid(Grid &, Grid &);
}

template <class Call> static void on_grids(size_t length, Call call) {
  Grid out{size, size, Vector(a, a + length)}, in{size, size, Vector(b, b + length)};
  call(out, in);
  std::copy(out.v.begin(), out.v.end(), a);
  std::copy(in.v.begin(), in.v.end(), b);
}
#define TRY_GRIDS(length, call) TRY(on_grids(length, [](Grid &out, Grid &in) { call; }))

int main(int count, char **arguments) {
  start(arguments[1]);
  TRY(raw(size, a, b));
  TRY(crop(size, a, b));
  TRY(arr(*(Square *)a, *(Square *)b));
  TRY_GRIDS(size, vec_loop(size, out.v, in.v));
  TRY_GRIDS(size, vec_fill(out.v, in.v));
  TRY_GRIDS(size, restore(size, out.v, in.v));
  TRY_GRIDS(size * size, grid(out, in));
  if (count > 2) {
    TRY(raw(size, a + 1, a));
    TRY(crop(size, a + 1, a));
    TRY_GRIDS(size, vec_loop(size, out.v, out.v));
    TRY_GRIDS(size, vec_fill(out.v, out.v));
    TRY_GRIDS(size * size, grid(out, out));
    TRY_GRIDS(size * size, (in.cols /= 2, grid(out, in)));
    try {
      crop(-size - 1, a, b);
    } catch (const std::length_error &error) {
      puts(error.what());
    }
  }
}
