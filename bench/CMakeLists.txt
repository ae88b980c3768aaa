set(folder ${PROJECT_BINARY_DIR}/bench)

foreach(name empty_handler many_mallocs)
  add_library(${name} MODULE workloads/${name}.c)
  set_target_properties(${name} PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${folder})
  target_compile_definitions(${name} PRIVATE _GNU_SOURCE)
  target_compile_options(${name} PRIVATE -Wno-unused-parameter)
  target_link_libraries(${name} PRIVATE jni_headers)
endforeach()

find_package(EXPAT REQUIRED)
add_executable(parse_xml workloads/parse_xml.c)
set_target_properties(parse_xml PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${folder})
target_link_libraries(parse_xml PRIVATE EXPAT::EXPAT)

if(JLOUPE_USUAL_VERSION GREATER_EQUAL 17)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.java)
  jloupe_java(bench_classes JDK ${JLOUPE_USUAL_JDK} INTO ${folder}/classes SOURCES ${sources}
    FLAGS --release 17 -Xlint:-path -cp ${PROJECT_BINARY_DIR}/java/jloupe:${JLOUPE_PEERS}/async-profiler.jar)
  add_dependencies(bench_classes jars peers)
  add_test(NAME Bench.AMissOrAFailureIsNamedAndEndsWithStatus1
    COMMAND ${CMAKE_COMMAND} -E env --unset=ROUNDS ${JLOUPE_USUAL_JDK}/bin/java -cp ${folder}/classes VerdictTest)
endif()
