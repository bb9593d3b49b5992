# The conda package, which `./run package` builds. The versions are those of pixi.toml.
context:
  pin: ${{ load_from_file("../pixi.toml").dependencies }}
  cuda_major: ${{ env.get("SPILLWAY_CUDA", default="13") }}
  cuda: ${{ load_from_file("../pixi.toml").feature["cuda" ~ cuda_major].dependencies }}

package:
  name: spillway
  version: 0.1.0

source:
  path: ..

build:
  script:
    - >-
      cmake $CMAKE_ARGS -B build -G Ninja -DCMAKE_BUILD_TYPE=Release -DSPILLWAY_TESTS=OFF
      -DCMAKE_INSTALL_PREFIX=$PREFIX -DCMAKE_INSTALL_LIBDIR=lib
      -DCMAKE_CUDA_COMPILER=$BUILD_PREFIX/bin/nvcc -DPython_EXECUTABLE=$PYTHON
    - cmake --build build --parallel $CPU_COUNT
    - cmake --install build

requirements:
  build:
    - cmake ${{ pin["cmake"] }}
    - ninja ${{ pin["ninja"] }}
    - gxx_linux-64 ${{ pin["gxx_linux-64"] }}
    - cuda-nvcc ${{ cuda["cuda-nvcc"] }}
  host:
    - cuda-version ${{ cuda["cuda-version"] }}
    - cuda-nvrtc-dev ${{ cuda["cuda-nvrtc-dev"] }}
    - cuda-cudart-dev ${{ cuda["cuda-cudart-dev"] }}
    - cuda-nvtx-dev ${{ cuda["cuda-nvtx-dev"] }}
    - assimp ${{ pin["assimp"] }}
    - cli11 ${{ pin["cli11"] }}
    - fmt ${{ pin["fmt"] }}
    - glm ${{ pin["glm"] }}
    - muparser ${{ pin["muparser"] }}
    - nlohmann_json ${{ pin["nlohmann_json"] }}
    - reproc-cpp ${{ pin["reproc-cpp"] }}
    - tomlplusplus ${{ pin["tomlplusplus"] }}
    - xsimd ${{ pin["xsimd"] }}
    - font-ttf-ubuntu ${{ pin["font-ttf-ubuntu"] }}
    - glad ${{ pin["glad"] }}
    - glfw ${{ pin["glfw"] }}
    - imgui ${{ pin["imgui"] }}
    - implot ${{ pin["implot"] }}
    - libegl-devel ${{ pin["libegl-devel"] }}
    - libgl-devel ${{ pin["libgl-devel"] }}
    - libopengl-devel ${{ pin["libopengl-devel"] }}
    - libpng ${{ pin["libpng"] }}
    - mesa-llvmpipe ${{ pin["mesa-llvmpipe"] }}
    - zlib ${{ pin["zlib"] }}
    - nanobind ${{ pin["nanobind"] }}
    - python ${{ pin["python"] }}
  run:
    # For the Python package.
    - numpy
    - pillow
    - tqdm
    # For the lessons and the lab.
    - cuda-nvcc ${{ cuda["cuda-nvcc"] }}
    - cuda-nvdisasm ${{ cuda["cuda-nvdisasm"] }}
    - cuda-profiler-api ${{ cuda["cuda-profiler-api"] }}
    - gxx_linux-64 ${{ pin["gxx_linux-64"] }}
    - diffutils
    - libarchive ${{ pin["libarchive"] }}
    # For the virtual GPU.
    - clang-22 ${{ pin["clang-22"] }}
    - mesa-llvmpipe ${{ pin["mesa-llvmpipe"] }}
    # For programs that link the library.
    - cuda-nvrtc-dev ${{ cuda["cuda-nvrtc-dev"] }}
    - glm ${{ pin["glm"] }}
    - reproc-cpp ${{ pin["reproc-cpp"] }}
    - tomlplusplus ${{ pin["tomlplusplus"] }}
    - zlib ${{ pin["zlib"] }}

tests:
  - script:
      - spillway validate dam-break-400
      - spillway validate dam-break-400 --steps 10 --backend virtual
      - spillway lesson 4 --check --solution
      - spillway lesson 5 --check --solution
      - spillway --frames 3 --screenshot demo.png
      - python -c "import spillway; spillway.Simulation('dam-break-400').run(0.1).picture(); spillway.validate('drop', particles=500)"

about:
  summary: An SPH water simulator that shows how a GPU runs it
  license: MIT
  license_file: LICENSE
