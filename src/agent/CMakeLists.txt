find_package(Threads REQUIRED)

foreach(folder arch os store native hotspot jvmti unwind code classfile accounting jvm threads output
    writer sources control)
  add_subdirectory(${folder})
endforeach()

# The soak has the linker put faults into these reads, which it can do only between object files.
file(GLOB_RECURSE kernel_reads peek_through_kernel.cpp)
cmake_path(GET kernel_reads PARENT_PATH folder)
set_source_files_properties(${kernel_reads} DIRECTORY ${folder} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
