# A project that uses the library: the installed one, or with -DQUEENS_URL=... one that it fetches and builds.
cmake_minimum_required(VERSION 4.4)
project(queens_example LANGUAGES CXX)

if(QUEENS_URL)
  include(FetchContent)
  FetchContent_Declare(queens GIT_REPOSITORY ${QUEENS_URL} GIT_TAG ${QUEENS_TAG})
  FetchContent_MakeAvailable(queens)
else()
  find_package(queens REQUIRED)
endif()

add_executable(tour tour.cpp)
target_link_libraries(tour PRIVATE queens::queens)
