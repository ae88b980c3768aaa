# An agent and a tool with one source more. They differ from the product only by this folder's
# header, a row of the catalog and a line in the list of sources. The linker takes these two files
# in place of the product's, and all else as it is.
function(copy_with_row file row)
  set(original ${PROJECT_SOURCE_DIR}/src/${file})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${original})
  file(READ ${original} text)
  string(REGEX REPLACE "\n(}\\)?;\n)" "\n${row}\n\\1" text "${text}")
  cmake_path(GET original FILENAME name)
  file(CONFIGURE OUTPUT ${name} CONTENT "${ARGN}${text}" @ONLY)
endfunction()

copy_with_row(common/events/catalog.cpp [[
    {.name = "waits",
     .description = "each call of Object.wait",
     .unit = Unit::Events,
     .can_be_chosen = true,
     .setting = {.kind = Threshold, .option = "waits", .usual = kMillisecond,
                 .help = "The shortest timeout of a wait to record"}},]])
copy_with_row(agent/sources/source_list.cpp "kindOf<WaitSource>(),"
  "#include \"jvm/added_source/wait_source.h\"\n")

set(copies ${CMAKE_CURRENT_BINARY_DIR})
set(folder ${PROJECT_BINARY_DIR}/tests/added_source)
add_agent(agent_with_source ${copies}/catalog.cpp ${copies}/source_list.cpp)
target_include_directories(agent_with_source PRIVATE ${PROJECT_SOURCE_DIR}/tests)
add_executable(tool_with_source ${copies}/catalog.cpp ${PROJECT_SOURCE_DIR}/src/tool/main.cpp)
target_link_libraries(tool_with_source PRIVATE tool_cli_linux)
set_target_properties(agent_with_source tool_with_source PROPERTIES OUTPUT_NAME jloupe UNITY_BUILD OFF
  LIBRARY_OUTPUT_DIRECTORY ${folder}/lib RUNTIME_OUTPUT_DIRECTORY ${folder}/bin)
add_dependencies(jvm_test agent_with_source tool_with_source)
