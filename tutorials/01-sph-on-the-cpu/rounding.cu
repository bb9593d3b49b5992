// The same million numbers, added up in three ways.
#include "course.cuh"

int main() {
  const std::vector<float> numbers = random_floats(1'000'000);
  float forwards = 0;
  float backwards = 0;
  double precise = 0;
  for (size_t k = 0; k < numbers.size(); ++k) {
    forwards += numbers[k];
    backwards += numbers[numbers.size() - 1 - k];
    precise += numbers[k];
  }
  std::printf("float, forwards   %.2f\nfloat, backwards  %.2f\ndouble            %.2f\n", forwards,
              backwards, precise);
}
