pkg_check_modules(CMOCKA IMPORTED_TARGET cmocka)
if(NOT CMOCKA_FOUND)
  message(STATUS "cmocka is not installed, so the tests are left out")
  return()
endif()

# Settings for many short jobs on one machine; none of them suits a cluster.
set(environment
  OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
  OMPI_MCA_rmaps_base_oversubscribe=1 PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe
  OMPI_MCA_hwloc_base_binding_policy=none OMPI_MCA_mpi_yield_when_idle=1
  OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_odls_base_sigkill_timeout=0
  OPENBLAS_NUM_THREADS=1 G_SLICE=always-malloc PYTHONDONTWRITEBYTECODE=1
  CEVO=$<TARGET_FILE:cevo> MPIEXEC=${MPIEXEC_EXECUTABLE})

function(cevo_test name)
  add_test(NAME ${name} COMMAND ${ARGN})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" TIMEOUT 600)
endfunction()

file(GLOB support CONFIGURE_DEPENDS support/*.c)
add_library(test_support STATIC ${support})
target_include_directories(test_support PUBLIC .)
# cmocka 2 deprecates assertions whose successors cmocka 1 lacks.
if(CMOCKA_VERSION VERSION_GREATER_EQUAL 2)
  target_compile_options(test_support PUBLIC -Wno-deprecated-declarations)
endif()
target_link_libraries(test_support PUBLIC cevo_core PkgConfig::CMOCKA)

# unit/ runs as one process, mpi/ at one to four ranks, and cli/ drives the binary from pytest.
file(GLOB programs CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} unit/*.c mpi/*.c)
foreach(source ${programs})
  string(REGEX REPLACE "/test_(.*)\\.c" "_\\1" name ${source})
  add_executable(${name} ${source})
  target_link_libraries(${name} PRIVATE test_support)
  if(name MATCHES "^unit")
    cevo_test(${name} ${name})
  else()
    foreach(ranks 1 2 3 4)
      cevo_test(${name}_${ranks} ${MPIEXEC_EXECUTABLE} -n ${ranks} $<TARGET_FILE:${name}>)
      set_tests_properties(${name}_${ranks} PROPERTIES RESOURCE_LOCK ${name}) # for its scratch file
    endforeach()
  endif()
endforeach()

# The pytest beside mpiexec came with the libraries, from apt or from conda.
cmake_path(GET MPIEXEC_EXECUTABLE PARENT_PATH mpi_folder)
find_program(CEVO_PYTEST NAMES pytest-3 pytest NAMES_PER_DIR HINTS ${mpi_folder}
             DOC "A pytest whose Python has h5py")
file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} */test_*.py)

# offline/ is about Python, the browser and packages, so it has nothing more to show when sanitized.
if(CEVO_SANITIZE)
  list(FILTER scripts EXCLUDE REGEX "^offline/")
  add_executable(sanitize_leak sanitize/leak.c)
  target_link_libraries(sanitize_leak PRIVATE cevo_core)
  cevo_test(sanitize_leak sanitize_leak)
  set_tests_properties(sanitize_leak PROPERTIES PASS_REGULAR_EXPRESSION "in 4 allocation")
endif()

foreach(script ${scripts})
  string(REGEX REPLACE "/test_(.*)\\.py" "_\\1" name ${script})
  cevo_test(${name} ${CEVO_PYTEST} ${CMAKE_CURRENT_SOURCE_DIR}/${script})
  # pytest gives 5 when a whole file is skipped. The cost starts these before the short ones.
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 5 COST 1)
endforeach()
