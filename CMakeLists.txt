cmake_minimum_required(VERSION 3.20)
project(cevo VERSION 0.1.0 LANGUAGES C
        DESCRIPTION "Forecasts how a network's communities will change")

option(CEVO_WERROR "Treat warnings as errors" OFF)
option(CEVO_SANITIZE "Build with AddressSanitizer and UndefinedBehaviorSanitizer" OFF)
option(BUILD_TESTING "Build the tests, where cmocka is installed" ON)

if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_C_STANDARD 11)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

find_package(MPI REQUIRED COMPONENTS C)
set(HDF5_PREFER_PARALLEL ON)
find_package(HDF5 REQUIRED COMPONENTS C)
if(NOT HDF5_IS_PARALLEL)
  message(FATAL_ERROR "The HDF5 in ${HDF5_C_INCLUDE_DIRS} is serial. Install a parallel one, or "
                      "take the environment that supplies it off PATH, and configure a new folder.")
endif()
find_package(PkgConfig REQUIRED)
pkg_search_module(PETSC REQUIRED IMPORTED_TARGET PETSc petsc)
pkg_check_modules(LIBRARIES REQUIRED IMPORTED_TARGET igraph>=0.10 glib-2.0>=2.68 libarchive)
# The CMake packages of these are missing or broken on Debian or on conda-forge.
find_library(SCALAPACK_LIBRARY NAMES scalapack-openmpi scalapack REQUIRED)
find_library(BLAS_LIBRARY NAMES openblas blas REQUIRED)
find_library(LAPACK_LIBRARY NAMES openblas lapack REQUIRED)
find_library(XGBOOST_LIBRARY xgboost REQUIRED)
find_path(XGBOOST_INCLUDE_DIR xgboost/c_api.h REQUIRED)

add_compile_definitions(_GNU_SOURCE CEVO_VERSION="${PROJECT_VERSION}")
add_compile_options(-Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla
                    -Wno-missing-field-initializers -fno-math-errno
                    $<$<BOOL:${CEVO_WERROR}>:-Werror>)
if(CEVO_SANITIZE)
  add_compile_options(-g -O1 -fsanitize=address,undefined -fno-sanitize-recover=all
                      -fno-omit-frame-pointer)
  add_link_options(-fsanitize=address,undefined)
endif()

# Globbed, so that a new feature family or detector needs no line here.
file(GLOB_RECURSE sources CONFIGURE_DEPENDS kernels/*.c src/*.c)
list(FILTER sources EXCLUDE REGEX "/src/cli/main\\.c$")
add_library(cevo_core STATIC ${sources})
target_include_directories(cevo_core PUBLIC src .)
target_include_directories(cevo_core SYSTEM PUBLIC ${XGBOOST_INCLUDE_DIR})
target_link_libraries(cevo_core PUBLIC
  PkgConfig::PETSC PkgConfig::LIBRARIES HDF5::HDF5 ${XGBOOST_LIBRARY} ${SCALAPACK_LIBRARY}
  ${LAPACK_LIBRARY} ${BLAS_LIBRARY} MPI::MPI_C ${CMAKE_DL_LIBS} m)
if(CEVO_SANITIZE)
  target_sources(cevo_core INTERFACE ${PROJECT_SOURCE_DIR}/tests/sanitize/excuses.c)
endif()

add_executable(cevo src/cli/main.c)
target_link_libraries(cevo PRIVATE cevo_core)

# An installed cevo finds its libraries where the build did: in a conda environment or a module.
set_target_properties(cevo PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)

add_custom_command(TARGET cevo POST_BUILD BYPRODUCTS manual/cevo.1 manual/cevo
  COMMAND ${CMAKE_COMMAND} -E make_directory manual
  COMMAND cevo --man-page > manual/cevo.1
  COMMAND cevo --completion > manual/cevo)

include(GNUInstallDirs)
install(TARGETS cevo)
install(FILES ${PROJECT_BINARY_DIR}/manual/cevo.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES ${PROJECT_BINARY_DIR}/manual/cevo
        DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(DIRECTORY doc/ TYPE DOC)
file(GLOB examples inputs jobs)
install(DIRECTORY ${examples} DESTINATION ${CMAKE_INSTALL_DATADIR}/cevo USE_SOURCE_PERMISSIONS)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The cevo developers")
set(CPACK_PACKAGE_DESCRIPTION
    "From a list of timed edges, cevo finds and tracks communities over MPI, and\n\
forecasts which will continue, grow, shrink, merge, split or dissolve.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS openmpi-bin)
include(CPack)

if(BUILD_TESTING)
  enable_testing()
  add_subdirectory(tests)
endif()
