# Each library is the installed package if that is new enough, and otherwise a pinned release. CI tests both ends: the
# least versions are Debian 12's, and conda-forge has the newest.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 16 OR
   CMAKE_CXX_COMPILER_ID STREQUAL Clang AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 22)
  message(FATAL_ERROR "queens needs g++ 16 or Clang 22, or later, and ${CMAKE_CXX_COMPILER} is "
                      "${CMAKE_CXX_COMPILER_VERSION}. Set CXX to a newer one; environment.yml gives one without root.")
endif()

# conda's compiler has its own C library, so it must not be given the system's headers, to which pkg-config would lead.
cmake_path(GET CMAKE_CXX_COMPILER PARENT_PATH compiler_folder)
cmake_path(GET compiler_folder PARENT_PATH compiler_prefix)
if(EXISTS ${compiler_prefix}/conda-meta)
  list(APPEND CMAKE_PREFIX_PATH ${compiler_prefix})
endif()

include(FetchContent)
set(FMT_INSTALL ON CACHE BOOL "")
set(HWY_ENABLE_CONTRIB OFF CACHE BOOL "")
set(HWY_ENABLE_EXAMPLES OFF CACHE BOOL "")
set(HWY_ENABLE_TESTS OFF CACHE BOOL "")

# A macro, so that what the package sets stays visible.
macro(queens_need name target least repository tag)
  if(NOT TARGET ${target})
    find_package(${name} ${least} CONFIG QUIET)
  endif()
  if(NOT TARGET ${target})
    set(lack "No ${name} ${least} or later is installed")
    if(${name}_CONSIDERED_VERSIONS)
      string(APPEND lack ", only ${${name}_CONSIDERED_VERSIONS}")
    endif()
    if(NOT QUEENS_FETCH)
      message(FATAL_ERROR "${lack}, and QUEENS_FETCH is off.")
    endif()
    message(NOTICE "${lack}, so fetching ${tag}. With no network, see environment.yml.")
    FetchContent_Declare(${name} GIT_REPOSITORY https://github.com/${repository}.git GIT_TAG ${tag} GIT_SHALLOW ON SYSTEM)
    FetchContent_MakeAvailable(${name})
  endif()
endmacro()
queens_need(CLI11 CLI11::CLI11 2.1 CLIUtils/CLI11 v2.7.2)
queens_need(fmt fmt::fmt 9.1 fmtlib/fmt 12.2.0)
queens_need(nlohmann_json nlohmann_json::nlohmann_json 3.11.2 nlohmann/json v3.12.0)
queens_need(hwy hwy::hwy 1.0.3 google/highway 1.4.0)
if(NOT TARGET hwy::hwy)
  add_library(hwy::hwy ALIAS hwy)
endif()
if(QUEENS_TESTS)
  # Either major version will do, but a request matches only one.
  find_package(Catch2 3 CONFIG QUIET)
  queens_need(Catch2 Catch2::Catch2 2.13 catchorg/Catch2 v3.16.0)
endif()

find_package(Threads REQUIRED)
find_package(SQLite3 3.12 REQUIRED)
set(queens_linked_libraries hwy::hwy fmt::fmt SQLite3::SQLite3 Threads::Threads)

set(queens_with_mpi false)
if(QUEENS_MPI)
  set(MPI_CXX_SKIP_MPICXX ON)
  find_package(MPI REQUIRED COMPONENTS CXX)
  list(APPEND queens_linked_libraries MPI::MPI_CXX)
  set(queens_with_mpi true)
endif()
