set(MPI_CXX_COMPILER "${SPILLWAY_MPI}/bin/mpicxx")
set(MPI_CXX_SKIP_MPICXX ON)
find_package(MPI REQUIRED COMPONENTS CXX)

add_executable(spillway-mpi main.cpp "${PROJECT_SOURCE_DIR}/sim/ranks/mpi/communicator.cpp")
target_link_libraries(spillway-mpi PRIVATE spillway_cli spillway_ranks MPI::MPI_CXX)
set_target_properties(spillway-mpi PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
install(TARGETS spillway-mpi)
