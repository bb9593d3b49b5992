#include "app/cli/examples.hpp"

#include "base/text.hpp"

namespace spillway::app {
namespace {

constexpr std::string_view kFirstExamples = R"(Examples:
  spillway                                  the window, on a scene sized to this machine
  spillway dam-break-400                    the window, with 400 particles in one block
  spillway dam-break-3d --particles 2M      the window, with two million
  spillway --lab --kernels my-kernels       edit the kernels while the water runs
  spillway lesson 1                         start the course
  spillway run wave-tank --until 8 --output waves
  spillway inspect my.cu --block-size 400

'spillway COMMAND --help' has that command's options and examples.

Exit codes: 0 done, 1 a check failed, 2 bad input, 3 the GPU or its compiler refused,
4 no usable GPU, 5 the simulation diverged, 6 an internal error.)";

constexpr std::string_view kCommandExamples = R"(
run dam-break-3d --until 0.5 --json
run wave-tank --until 8 --output waves --every 0.05
verify poiseuille
validate dam-break-400 --block-size 33 --memory zero-copy
bench dam-break-3d --particles 2M --neighbors grid
sweep dam-break-3d --block-size 64,128,256 --max-registers 32,64,none
tune dam-break-3d --particles 2M
render drop --output drop.png
render spillway --output spillway.mp4 --until 3
map dam-break-3d --csv map.csv
compare dam-break-3d --against '--max-registers 32'
timeline dam-break-400
inspect --neighbor-batch 32 --max-registers 128
inspect my.cu --block-size 400 -I include -D N=64
inspect my.cu -- -rdc=true -std=c++17
inspect --log ptxas.txt --block-size 256
disassemble my.cu --show source,ptx,sass
disassemble --scene dam-break-3d --against '--max-registers 32'
occupancy --arch sm_90 --block-size 400 --registers 129
try dam-break-400 --kernels my-kernels
fault unchecked-launch
lesson 3
lesson 3 --copy lesson3
lesson 3 --check lesson3/starter.cu
lesson 3 --mark submissions --csv marks.csv
doctor --json)";

}  // namespace

std::string examples_of(std::string_view command) {
  if (command.empty()) return std::string(kFirstExamples);
  std::string text = "Examples:";
  for (const std::string_view line : lines_of(kCommandExamples)) {
    if (line.substr(0, line.find(' ')) == command) text.append("\n  spillway ").append(line);
  }
  return text;
}

}  // namespace spillway::app
