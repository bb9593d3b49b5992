#include "grading.cuh"

// The CPU runs the search. This kernel is never launched: it shows that a GPU could run it too.
__global__ void graded(const float2* sorted, const int* start, int* out) {
  out[threadIdx.x] = neighbours_of(sorted[threadIdx.x], sorted, start);
}

namespace grading {

constexpr int kPoints = 5000;

inline std::vector<int> starts_of(const std::vector<int>& sizes) {
  std::vector<int> start = {0};
  for (const int size : sizes) start.push_back(start.back() + size);
  return start;
}

inline bool comes_before(float2 a, float2 b) {
  if (cell_of(a) != cell_of(b)) return cell_of(a) < cell_of(b);
  return a.x != b.x ? a.x < b.x : a.y < b.y;
}

inline void check_search(const std::vector<float2>& sorted, const std::vector<int>& sizes) {
  // A search that runs off the table finds zeros there, and is wrong instead of crashing.
  std::vector<int> start = starts_of(sizes);
  start.insert(start.begin(), kCells, 0);
  start.insert(start.end(), kCells, 0);
  int wrong_inside = 0;
  int wrong_at_edge = 0;
  long long tests = 0;
  for (const float2 self : sorted) {
    const int expected = std::count_if(sorted.begin(), sorted.end(),
                                       [&](float2 other) { return is_near(self, other); });
    tests_made = 0;
    const bool right = neighbours_of(self, sorted.data(), start.data() + kCells) == expected;
    tests += tests_made;
    const bool at_edge = column_of(self) % (kSide - 1) == 0 || row_of(self) % (kSide - 1) == 0;
    (at_edge ? wrong_at_edge : wrong_inside) += right ? 0 : 1;
  }
  if (at_most(
          "wrong neighbour counts, away from the edges", wrong_inside, 0,
          "Neighbours are missed or counted twice. All nine cells matter, and the cell in column "
          "`right` ends where the next one starts."))
    at_most("wrong neighbour counts, at the edges", wrong_at_edge, 0,
            "There is no row or column before 0, or from kSide on.");
  at_most("tests for each point", 1.0 * tests / kPoints, 10.0 * kPoints / kCells,
          "Nine cells hold about 44 points. Use `start` to visit only those.");
}

inline void check_sort(const std::vector<float2>& points, const std::vector<float2>& expected,
                       const std::vector<int>& sizes) {
  constexpr int kBlocks = kPoints / 256 + 1;
  const Fenced<float2> unsorted(points);
  const Fenced<int> counted{std::vector<int>(kCells)};
  count_cells<<<kBlocks, 256>>>(unsorted.get(), kPoints, counted.get());
  const Fenced<int> next(starts_of(sizes));
  const Fenced<float2> sorted{std::vector<float2>(kPoints)};
  scatter<<<kBlocks, 256>>>(unsorted.get(), kPoints, next.get(), sorted.get());
  if (!ran()) return;

  at_most("wrong tables of sizes", counted.to_host() == sizes ? 0 : 1, 0,
          "count_cells() was right as it stood.");
  std::vector<float2> found = sorted.to_host();
  int misplaced = 0;
  for (int i = 0; i < kPoints; ++i) misplaced += cell_of(found[i]) == cell_of(expected[i]) ? 0 : 1;
  std::sort(found.begin(), found.end(), comes_before);
  const auto lost = std::count_if(expected.begin(), expected.end(), [&](float2 point) {
    return !std::binary_search(found.begin(), found.end(), point, comes_before);
  });
  if (at_most(
          "points lost in the sort", lost, 0,
          "Two points took the same place. Reading next[] and then adding to it leaves a gap for "
          "another thread; use the value that atomicAdd() returns."))
    at_most("points in the wrong cell", misplaced, 0,
            "Point i belongs at a free place of cell_of(points[i]).");
}

inline void grade() {
  std::vector<float2> points(kPoints);
  std::vector<int> sizes(kCells);
  for (float2& point : points) {
    point = {random_fraction(), random_fraction()};
    ++sizes[cell_of(point)];
  }
  std::vector<float2> sorted = points;
  std::sort(sorted.begin(), sorted.end(), comes_before);
  check_search(sorted, sizes);
  if (gpu_for("the sort")) check_sort(points, sorted, sizes);
}

}  // namespace grading
