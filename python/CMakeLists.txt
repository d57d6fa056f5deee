# The extension module, and what goes into a wheel beside python/queens. pip builds it, through pyproject.toml.
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(nanobind CONFIG REQUIRED)

file(GLOB core_sources CONFIGURE_DEPENDS core/*.cpp)
nanobind_add_module(queens_core NB_SUPPRESS_WARNINGS ${core_sources})
target_link_libraries(queens_core PRIVATE queens_internal queens)
# Another extension in the same process may hold another fmt, Highway or CUDA runtime.
target_link_options(queens_core PRIVATE LINKER:--exclude-libs,ALL)
queens_unify(queens_core)
set_target_properties(queens_core PROPERTIES OUTPUT_NAME _core)
# pip moves both, and they must still find libraries outside the system's folders, such as conda's.
set_target_properties(queens_core queens_program PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

install(TARGETS queens_core DESTINATION queens COMPONENT python)
install(TARGETS queens_program DESTINATION ${SKBUILD_SCRIPTS_DIR} COMPONENT python)
