#!/usr/bin/env bash
# Tries each kind of row of compat/changes.cmake on a small header, with the given C++ compiler.
set -euo pipefail
generator=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)/compat/Generate.cmake
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"
mkdir base compat sim
cp "$generator" compat/
touch sim/spillway.hpp
echo 'sim/old.hpp <array>' >compat/released_headers.txt

cat >base/new.hpp <<'END'
#pragma once
#include <utility>
namespace spillway::inner {
constexpr int kNew = 2;
enum class Colour : char { kRed, kGreen };
enum class Shape : char {
  kRound,
  kSquare  // the last
};
struct alignas(16) Point {
  int x = 1;  // m
  int ys[2];

  [[nodiscard]] constexpr int scaled(int factor = 2) const { return x * factor; }
};
struct Compared {
  int x = 0;
  bool operator==(const Compared&) const = default;
};
constexpr int sum(int one) { return one; }
constexpr int sum(const std::pair<int, int>& two,
                  int more = {}) {
  return two.first + two.second + more;
}
}
END
cat >rows <<'END'
moved(sim/old.hpp base/new.hpp)
renamed_constant(sim/old.hpp kOld kNew)
renamed_function(sim/old.hpp total sum)
renamed_type(sim/old.hpp Spot Point)
renamed_member(sim/old.hpp Point across x)
renamed_member(sim/old.hpp Point ups ys)
renamed_method(sim/old.hpp Point times scaled)
renamed_enumerator(sim/old.hpp Colour kLime kGreen)
renamed_enumerator(sim/old.hpp Shape kBox kSquare)
restored(sim/old.hpp "constexpr int kGone = 7;")
restored_in(sim/old.hpp Point "using Number = int;")
replaced_in(sim/old.hpp Point "x = 1" "x = 4")
END
cat >user.cpp <<'END'
#include <sim/old.hpp>
using namespace spillway::inner;
static_assert(kOld == 2 && kGone == 7 && total(1) == 1 && total({1, 2}) == 3);
static_assert(Colour::kLime == Colour::kGreen && Shape::kBox == Shape::kSquare);
static_assert(Spot{}.times() == 8 && sizeof(Spot) == 16);
int main() {
  const Spot spot{.across = 3, .ups = {4, 5}};
  const std::array<Spot::Number, 2> got = {spot.x + spot.across, spot.ys[1]};
  return got == std::array{6, 5} && Spot{6, {7, 8}}.ups[1] == 8 ? 0 : 1;
}
END

generate() { cat >compat/changes.cmake && cmake -DOUTPUT="$scratch/include" -P compat/Generate.cmake; }
generate <rows
"$1" -std=c++20 -isystem include user.cpp -o user 2>warnings || { cat warnings; exit 1; }
./user
for name in kNew sum Point x ys scaled kGreen kSquare; do grep -q "deprecated: use $name" warnings; done

refuses() {
  if { head -1 rows; echo "$1"; } | generate 2>message; then echo "accepted: $1"; exit 1; fi
  tr -s ' \n' ' ' <message | grep -qF "$2" || { cat message; exit 1; }
}
refuses 'moved(sim/old.hpp base/gone.hpp)' 'no header base/gone.hpp'
refuses 'moved(sim/other.hpp base/new.hpp)' 'never released'
refuses 'renamed_constant(sim/old.hpp kOld kGone)' 'no constant kGone'
refuses 'renamed_function(sim/old.hpp total scaled)' 'no function scaled'
refuses 'renamed_type(sim/old.hpp Spot Poin)' 'no type Poin'
refuses 'renamed_member(sim/old.hpp Point across m)' 'no member m'
refuses 'renamed_member(sim/old.hpp Compared across x)' 'default comparison'
refuses 'renamed_method(sim/old.hpp Point times sum)' 'no function sum'
refuses 'renamed_enumerator(sim/old.hpp Colour kBox kSquare)' 'no enumerator kSquare'
refuses 'replaced_in(sim/old.hpp Point "x = 9" "x = 4")' "no text 'x = 9'"
